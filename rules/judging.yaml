# How a mention is judged. The first row that matches decides, and `toolrot tools NAME` shows its id.
#
# A row matches a mention that has one of its forms, every feature under `when`, and no feature under `unless`.
# docs/judging.md says what each form, feature and outcome means, and `make docs` writes it from this file.
# A feature is a function of that name in src/toolrot/references/judging/.
#
# The tests run each example, and check that it would get another outcome without its row. An example's `text` is a
# doc in the project that `in` names. The doc is older than the removal, unless `later` is set.

projects:
  retired:
    about: The settings retire some servers. `atlas` is also the project's name, and `notes` is live.
    before:
      README.md: "# Atlas\n"
      .mcp.json: '{"mcpServers": {"notes": {"command": "notes"}, "hive-flow": {"command": "hive"}}}'
      .toolrot.yaml: |
        retired:
          - {server: code-map, tools: [find_callers, graph, ready-set], phrases: [blast radius]}
          - {server: zorbo}
          - {server: memory, tools: [save_fact, graph]}
          - {server: atlas}
          - {server: notes-mcp}
          - {server: hive_flow}
          - {server: pathfinder, renamed_to: way}
          - {server: wiki, renamed_to: wiki-hub}
  this-change: &servers
    about: The change in hand takes some servers out of `.mcp.json`. A changelog shows the tools of `code-map`.
    before:
      package.json: '{"name": "tides-mcp", "dependencies": {"crew": "1"}}'
      CHANGELOG.md: "- Added `mcp__code-map__find_callers` and `mcp__code-map__read_file`.\n"
      .mcp.json: |
        {"mcpServers": {
          "code-map": {"command": "a"}, "zorbo": {"command": "b"}, "crew": {"command": "c"},
          "tides": {"command": "d"}, "github_ci": {"command": "e"}, "serena": {"command": "serena"},
          "playwright": {"command": "npx", "args": ["@playwright/mcp"]}
        }}
    after:
      .mcp.json: '{"mcpServers": {}}'
  older-commit:
    <<: *servers
    about: An older commit did the same.
    committed: true
  own-source:
    about: The change in hand takes six tools out of the repository's own server, `desk`.
    before:
      server.py: |
        from mcp.server.fastmcp import FastMCP
        mcp = FastMCP("desk")
        @mcp.tool()
        def open_ticket(): ...
        @mcp.tool()
        def close_ticket(): ...
        @mcp.tool()
        def merge_tickets(): ...
        @mcp.tool()
        def read_file(): ...
        @mcp.tool()
        def archive(): ...
        @mcp.tool()
        def find_by_owner(): ...
        @mcp.tool()
        def desk_report(): ...
    after:
      server.py: |
        from mcp.server.fastmcp import FastMCP
        mcp = FastMCP("desk")
        @mcp.tool()
        def open_ticket(): ...
        def merge_tickets(): ...
        def archive(): ...
        @mcp.tool()
        def find(): ...
  deleted-server:
    about: An older commit deleted the repository's own server, and the config that started it.
    committed: true
    before:
      .mcp.json: '{"mcpServers": {"desk": {"command": "desk", "args": ["serve"]}}}'
      server.py: |
        from mcp.server.fastmcp import FastMCP
        mcp = FastMCP("desk")
        @mcp.tool()
        def open_ticket(): ...
    after: {.mcp.json: null, server.py: null}
  parts: &parts
    about: The change in hand deletes some skills, an agent, a command, a page and some scripts.
    before:
      .claude/skills/proof-dough/SKILL.md: "Wait.\n"
      .claude/skills/score-loaf/SKILL.md: "Cut.\n"
      .claude/skills/oven-timer/SKILL.md: "Ring.\n"
      .claude/commands/stock.md: "Count.\n"
      kit/.claude-plugin/plugin.json: '{"name": "kit"}'
      kit/skills/score-loaf/SKILL.md: "Cut twice.\n"
      shop/.claude-plugin/plugin.json: '{"name": "shop"}'
      shop/skills/score-loaf/SKILL.md: "Cut three times.\n"
      bin/oven-timer: "ring\n"
      frost.md: "Cover.\n"
      scripts/ramp.sh: "up\n"
      scripts/warm-up.sh: "low\n"
      scripts/cool.sh: "down\n"
      kiln/scripts/cool.sh: "slowly\n"
    after:
      .claude/skills/proof-dough/SKILL.md: null
      .claude/skills/oven-timer/SKILL.md: null
      .claude/commands/stock.md: null
      kit/skills/score-loaf/SKILL.md: null
      frost.md: null
      scripts/ramp.sh: null
      scripts/warm-up.sh: null
      scripts/cool.sh: null
  parts-earlier:
    <<: *parts
    about: An older commit did the same.
    committed: true
  listed:
    about: The source declares the tools of `apiary`, and the lock has those of `wiki`.
    before:
      server.py: |
        from mcp.server.fastmcp import FastMCP
        mcp = FastMCP("apiary")
        @mcp.tool()
        def hive_list(): ...
        @mcp.tool()
        def hive_weigh(): ...
        def hive_helper(): ...
      toolrot.lock: '{"version": 1, "servers": {"wiki": {"tools": ["read_page", "hive_notes"]}}}'
  called:
    about: The source declares the arguments of `apiary`'s tools, and the lock has those of `wiki`'s.
    before:
      server.py: |
        from mcp.server.fastmcp import FastMCP
        mcp = FastMCP("apiary")
        @mcp.tool()
        def hive_weigh(hive): ...
        @mcp.tool()
        def search(text): ...
        def before_each(arguments): arguments.pop("yard")
      toolrot.lock: |
        {"version": 1, "servers": {"wiki": {
          "tools": ["read_page"], "signatures": {"read_page": {"arguments": ["view"], "values": {"view": ["raw"]}}}
        }}}
  pack:
    about: No config has any server. The packs say which tools published servers have dropped.
  server-of-a-pack:
    about: The repository is the GitHub server, and still declares a tool that its pack calls dropped.
    before:
      server.py: |
        from mcp.server.fastmcp import FastMCP
        mcp = FastMCP("github")
        @mcp.tool()
        def get_issue_comments(): ...

rows:
  # ---- Does the text mean the server?
  - id: part-of-something-else
    form: [fragment]
    then: other
    why: it is part of a path, a link, a variable or a longer name
    example: {in: retired, text: "See `.code-map/index.db`."}
  - id: prose-written-later
    form: [prose]
    when: [prose_is_newer]
    then: other
    why: the line was written after the server left, so it means the product or the removal
    example: {in: older-commit, later: true, text: "People like the Code Map MCP."}
  - id: image-text
    form: [prose]
    when: [in_image_text]
    then: other
    why: it is the text of an image
    example: {in: retired, text: "![The code-map MCP at work](shot.png)"}
  - id: may-mean-the-new-name
    form: [prose]
    when: [part_of_new_name]
    unless: [quoted_beside_mcp]
    then: other
    why: the server's new name has the same words, and this is not the old key beside "MCP"
    example: {in: retired, text: "Ask the wiki MCP server."}
  - id: may-mean-a-live-server
    form: [prose]
    when: [like_a_live_server]
    unless: [quoted_and_called_a_server]
    then: other
    why: a live server goes by the same words, and this is not the old key in quotes
    example: {in: retired, text: "Ask the Notes MCP server."}
  - id: namesake-alone
    form: [prose]
    when: [namesake]
    unless: [beside_mcp, listed_by_key]
    then: other
    why: the project or a part of it has the same name, and nothing here says "MCP"
    example: {in: retired, text: "Use Atlas to plan a trip."}
  - id: ordinary-word
    form: [prose]
    when: [ordinary_name]
    unless: [called_a_server, quoted_as_a_server, ordered_near_mcp]
    then: other
    why: the name is an ordinary word or a product's, and nothing here calls it a server
    example: {in: retired, text: "Save it to memory."}
  - id: inside-a-command
    form: [prose]
    when: [distinct_name, in_longer_code]
    unless: [called_a_server]
    then: other
    why: it is a word of a longer command
    example: {in: retired, text: "See `code-map index` for more."}
  - id: plain-english
    form: [prose]
    when: [distinct_name, lower_case_words]
    unless: [called_a_server, used_for_a_purpose]
    then: other
    why: it is ordinary words in lower case
    example: {in: retired, text: "Draw a code map of the parser."}
  - id: renamed-name-alone
    form: [prose]
    when: [renamed_server, name_alone]
    unless: [quoted_long_key]
    then: other
    why: the server was only renamed, so its name alone may still mean the product
    example: {in: retired, text: "Use Pathfinder for routes."}
  - id: another-thing
    form: [prose]
    when: [name_alone, beside_another_thing]
    then: other
    why: it is called a CLI or a package
    example: {in: retired, text: "Install the code-map CLI."}
  - id: text-of-a-link
    form: [prose]
    when: [name_alone, names_a_link]
    unless: [means_only_the_server]
    then: other
    why: it is the text of a link, which leads to a product of that name
    example: {in: retired, text: "See [code-map](https://example.com)."}
  - id: name-in-code
    form: [prose]
    when: [name_alone, outside_sentences]
    unless: [cued_with_capital, doc_is_about_it]
    then: other
    why: it stands alone in code or data
    example: {in: retired, text: "```sh\ncd code-map\n```"}
  - id: also-a-command
    form: [prose]
    when: [name_alone, run_as_a_command]
    then: other
    why: the doc runs a program of this name, so the name alone means that
    example: {in: retired, text: "Plan with code-map. Run `code-map index`, then `code-map stats`."}
  - id: no-cue
    form: [prose]
    when: [needs_a_cue, name_alone]
    unless: [key_in_code, cued_as_a_name, doc_is_about_it]
    then: other
    why: the server left in an earlier commit, and nothing here says to use it
    example: {in: older-commit, text: "Thanks to code-map for the idea."}
  - id: plain-word
    form: [prose]
    when: [name_alone]
    unless: [needs_a_cue, unique_name, means_only_the_server, quoted_long_key, cued, in_code_span, proper_noun]
    then: other
    why: the name is one word, and nothing marks it as a server's
    example: {in: retired, text: "The zorbo is a small animal."}
  - id: own-install-guide
    form: [setup]
    when: [name_is_taken, needs_a_cue]
    unless: [from_own_source]
    then: other
    why: a project tells its own users how to add it, under any key
    example: {in: older-commit, text: "```sh\nclaude mcp add crew -- crew\n```"}

  # ---- Does the text mean a tool of it?
  - id: a-variable
    form: [joined]
    when: [may_be_a_variable]
    unless: [distinct_throughout]
    then: other
    why: it may as well be a variable or a module
    example: {in: retired, text: "Raise mcp_memory_limit."}
  - id: a-compound-word
    form: [joined]
    unless: [client_prefix, distinctive_tool, distinct_wildcard]
    then: other
    why: it is the name and an ordinary word, in no list of tools
    example: {in: retired, text: "Draw the memory_graph."}
  - id: a-file-name
    form: [shorthand]
    when: [file_ending]
    then: other
    why: it is a file's name or an image's tag
    example: {in: retired, text: "Edit code-map.json."}
  - id: ordinary-shorthand
    form: [shorthand]
    unless: [distinct_name, known_distinctive_tool]
    then: other
    why: the name is an ordinary word, and no distinctive tool of the server follows it
    example: {in: retired, text: "Read memory.used_bytes."}
  - id: an-extension
    form: [shorthand]
    when: [extension_id]
    unless: [known_tool]
    then: other
    why: it is the id of an editor's extension
    example: {in: retired, file: extensions.json, text: '["zorbo.zorbo-vscode"]'}
  - id: a-folder
    form: [shorthand]
    when: [joined_by_slash]
    unless: [known_tool, no_tool, has_underscore]
    then: other
    why: it is a folder and something in it
    example: {in: retired, text: "Look in code-map/build."}
  - id: an-attribute
    form: [shorthand]
    unless: [known_tool, joined_by_slash, unique_name, distinctive_tool]
    then: other
    why: it is a plain name with an ordinary word after it
    example: {in: retired, text: "Read zorbo.size."}
  - id: a-task
    form: [shorthand]
    when: [after_task_runner]
    unless: [known_tool, joined_by_slash]
    then: other
    why: it is the name of a script or a task
    example: {in: retired, text: "Then npm run code-map:build."}
  - id: sample-config
    form: [bare, phrase]
    when: [in_sample_config]
    then: other
    why: it is in a sample of a config
    example: {in: retired, text: "```json\n{\"mcpServers\": {\"x\": {\"args\": [\"find_callers\"]}}}\n```"}
  - id: ordinary-tool-name
    form: [bare]
    unless: [distinctive_tool, among_its_tools, with_an_action, called_a_tool, only_this_tool_was_meant]
    then: other
    why: the tool's name is an ordinary word, and nothing here makes a tool of it
    example: {in: retired, text: "Set `graph` to true."}
  - id: anyones-tool
    form: [bare]
    when: [distinctive_tool, shared_tool]
    unless: [server_in_sentence]
    then: other
    why: other servers have this tool too, and the sentence does not say whose it is
    example: {in: this-change, text: "Call `read_file`."}
  - id: a-function
    form: [bare]
    when: [distinctive_tool, in_program]
    unless: [shared_tool, item_of_tool_list, listed_tool, server_nearby]
    then: other
    why: it is in program code, which has functions and keys of its own
    example: {in: this-change, text: "```python\nfind_callers(tree)\n```"}
  - id: two-english-words
    form: [bare]
    when: [two_plain_words]
    unless: [item_of_tool_list, in_program, called_in_words, server_in_sentence]
    then: other
    why: it is two ordinary words with a hyphen
    example: {in: retired, text: "Take the ready-set approach."}

  # ---- Is a word that the list lacks meant as a tool?
  - id: not-put-as-a-tool
    form: [stray]
    unless: [called_like_its_tools, listed_as_its_tool, presented_as_its_tool]
    then: other
    why: nothing here calls it, or lists it among the server's tools
    example: {in: listed, file: CLAUDE.md, text: "The wiki's `read_page` gives each `page_number`."}
  # The source is searched only for the words that get this far. That is remembered for each doc, so a row above must
  # go by nothing but the doc's text and the list.
  - id: code-has-it
    form: [stray]
    when: [source_may_have_it]
    then: other
    why: the server's source has this name, or may build it
    example: {in: listed, file: CLAUDE.md, text: "Call `hive_list`, then call `hive_helper`."}
  - id: somebody-elses-name
    form: [stray]
    when: [known_elsewhere]
    then: other
    why: it is a server, a part, or another server's tool
    example: {in: listed, file: CLAUDE.md, text: "Call `hive_list`, then call `hive_notes`."}
  - id: not-meant-to-exist
    form: [stray]
    when: [not_meant_to_exist]
    then: other
    why: the text does not say that it exists
    example: {in: listed, file: CLAUDE.md, text: "Call `hive_list`. Never call `hive_burn`."}
  - id: a-name-in-a-doc-for-people
    form: [stray]
    when: [listed_by_source]
    unless: [agents_load_it, listed_as_its_tool]
    then: other
    why: source is read only in part, and a doc that no agent loads also names functions, states and settings
    example: {in: listed, text: "Call `hive_list`, then call `hive_paint`."}

  # ---- Does a call pass this to the tool?
  - id: anyones-function
    form: [argument, value]
    when: [callee_is_a_word]
    unless: [call_says_tool]
    then: other
    why: the name is an ordinary word, so this may be any function
    example: {in: called, text: "With apiary, the index has `search(pattern=1)`."}
  - id: the-docs-own-function
    form: [argument, value]
    when: [doc_defines_callee]
    then: other
    why: the doc defines a function of that name
    example: {in: called, text: "```python\ndef hive_weigh(grams=1): ...\n```"}
  - id: anothers-method
    form: [argument, value]
    when: [method_of_another]
    then: other
    why: it is a method of something else
    example: {in: called, text: "Use `scales.hive_weigh(grams=1)`."}
  - id: a-value-of-another-call
    form: [argument, value]
    when: [callee_is_a_value]
    then: other
    why: the tool's name is a value, and the key is another call's
    example: {in: called, text: "Use `schedule runs=hive_weigh daily=true`."}
  - id: a-definition
    form: [argument, value]
    when: [defines_the_tool]
    then: other
    why: the object defines the tool, and does not call it
    example: {in: called, text: "`hive_weigh: {handler: weigh}`"}
  - id: not-meant-to-work
    form: [argument, value]
    when: [call_not_meant_to_work]
    then: other
    why: the text does not say that this call works
    example: {in: called, text: "Bad: `hive_weigh(grams=1)`."}
  - id: taken-by-name
    form: [argument]
    when: [source_takes_it]
    then: other
    why: the server's source takes this key, though the tool does not list it
    example: {in: called, text: "Call `hive_weigh(yard=1)`."}
  - id: a-namesakes-key
    form: [argument]
    when: [namesake_takes_it]
    unless: [agents_load_it]
    then: other
    why: a function with the tool's name takes this key, and a doc for people may mean that
    example:
      in: called
      text: "Call `hive_weigh(grams=1)`."
      also: {scales.py: "def hive_weigh(grams): ...\n"}
  - id: a-placeholder-value
    form: [value]
    when: [stands_for_a_value]
    then: other
    why: it only stands for a value
    example: {in: called, text: "Call `read_page(view=\"VIEW\")`."}

  # ---- Does the text mean a part of the harness?
  - id: another-plugins-part
    form: [slash, call]
    when: [anothers_prefix]
    then: other
    why: its prefix is not that of the plugin or folder that lost it
    example: {in: parts, file: CLAUDE.md, text: "Run `/harbour:proof-dough`."}
  - id: from-another-plugin
    form: [slash, call, loose]
    when: [credited_to_a_plugin]
    unless: [audited]
    then: other
    why: the sentence says that it comes from a plugin that is not here
    example: {in: parts, file: CLAUDE.md, text: "Run `/proof-dough` from the Harbour plugin."}
  - id: a-route
    form: [slash]
    when: [in_a_request]
    then: other
    why: it is the path of a request
    example: {in: parts, file: CLAUDE.md, text: "The shop answers `GET /proof-dough`."}
  - id: a-route-or-a-folder
    form: [slash]
    when: [one_word]
    unless: [put_as_a_command, audited]
    then: other
    why: it is one word after a slash, and nothing says that it is a command
    example: {in: parts, file: CLAUDE.md, text: "The counts are at `/stock`."}
  - id: a-plain-word
    form: [loose]
    when: [one_word]
    unless: [started_by_name]
    then: other
    why: the name is one word, and no order starts a part by it
    example: {in: parts, file: CLAUDE.md, text: "The `stock` slash command is slow."}
  - id: nothing-says-part
    form: [loose]
    unless: [called_its_kind, among_live_parts, invoked, named_as_it_goes, audited]
    then: other
    why: nothing here calls it a skill, a command or an agent
    example: {in: parts, file: CLAUDE.md, text: "Slowest of all is proof-dough."}
  - id: a-word-in-a-sample
    form: [loose]
    when: [in_a_fence]
    unless: [started_by_name, audited]
    then: other
    why: it is a word in a sample, and no order starts a part by it
    example: {in: parts, file: CLAUDE.md, text: "```\nI found the proof-dough skill.\n```"}
  - id: also-something-else
    form: [loose]
    when: [name_has_another_use]
    unless: [called_its_kind, audited]
    then: other
    why: a program, a server or a file has this name too
    example: {in: parts, file: CLAUDE.md, text: "Related skills: score-loaf, oven-timer."}
  - id: anyones-folder
    form: [folder]
    unless: [audited]
    then: other
    why: it is a folder of that name, which may be in any project
    example: {in: parts, file: CLAUDE.md, text: "Open `skills/proof-dough/`."}
  - id: a-file-name-alone
    form: [path]
    when: [file_name_alone]
    unless: [client_follows_it, only_script_so_named]
    then: other
    why: with no folder, it may be any file of that name
    example: {in: parts, file: CLAUDE.md, text: "The heater is in `frost.md`."}
  - id: not-imported
    form: [path]
    when: [never_existed]
    unless: [client_follows_it]
    then: other
    why: no client follows this path, and git shows no such file
    example: {in: parts, file: CLAUDE.md, text: "```\n@style.md\n```"}
  - id: fits-another-file
    form: [path]
    when: [fits_a_live_file]
    unless: [client_follows_it]
    then: other
    why: a live file has this path in another folder, or will have it once it is installed
    example: {in: parts, file: CLAUDE.md, text: "Run `scripts/cool.sh`."}
  - id: the-users-own-file
    form: [path]
    when: [in_the_users_project]
    then: other
    why: the doc is shipped to other projects, and means a file of theirs
    example: {in: parts, file: kit/commands/fire.md, text: "Run `scripts/ramp.sh`."}

  # ---- Does the evidence reach this place?
  - id: spells-a-live-server
    when: [gone, spells_a_live_server]
    then: quiet
    why: it is also how a client spells a server that is live
    example: {in: retired, text: "Call `mcp__hive-flow__spawn`."}
  - id: only-when-qualified
    form: [bare, prose, setup]
    when: [qualified_only]
    then: quiet
    why: standing alone, the name may still be right
    example: {in: pack, text: "In the GitHub MCP, pass `add_project_item` as the method."}
  - id: commented-out
    form: [joined, field, definition, shorthand, setup, prose, bare, phrase, path, slash, call, loose]
    when: [gone, commented_out]
    unless: [stated]
    then: quiet
    why: it is commented out, and so orders nothing
    example: {in: this-change, file: setup.sh, text: "# Needs the code-map MCP server."}
  - id: code-of-the-server
    when: [gone, in_tool_source]
    unless: [stated, ordered_by_a_tool]
    then: quiet
    why: it is in the server's own code, and no description or reply tells an agent to use it
    example: {in: own-source, file: server.py, later: true, text: "from mcp.server.fastmcp import FastMCP\nmcp = FastMCP('desk')\n@mcp.tool()\ndef open_ticket():\n    log('mcp__desk__close_ticket ran')"}
  - id: guess-in-source
    when: [gone, in_source_code]
    unless: [no_likely_row, ordered_by_a_tool]
    then: quiet
    why: in source code only an exact mention counts
    example: {in: retired, file: app.py, text: "code_map.find_callers(tree)"}

  - id: loose-name-long-gone
    form: [loose]
    when: [inferred]
    unless: [binding, set_off, called_in_the_doc]
    then: quiet
    why: the part left some time ago, and this is its name in plain words, which often mean something else
    example: {in: parts-earlier, file: CLAUDE.md, text: "The proof-dough skill is slow."}
  - id: a-sample-page
    form: [path, slash, call, loose]
    when: [in_sample_text]
    unless: [audited]
    then: quiet
    why: it is in a sample of a reply or a page
    example: {in: parts, file: CLAUDE.md, text: "```markdown\nNext, run `/proof-dough`.\n```"}
  - id: only-an-example
    form: [path, slash, call, loose]
    when: [an_example]
    unless: [audited]
    then: quiet
    why: it is only an example
    example: {in: parts, file: CLAUDE.md, text: "Link to a script, e.g. `scripts/ramp.sh`."}
  - id: may-be-absent
    form: [path]
    when: [looked_for]
    unless: [audited]
    then: quiet
    why: the line allows for its absence, or deletes it
    example: {in: parts, file: CLAUDE.md, text: "Clean up with `rm -f scripts/ramp.sh`."}

  # git shows that a file changed, and not why.
  - id: defined-in-file
    when: [inferred, defined_in_file]
    then: quiet
    why: the file defines the server for itself
    example:
      in: this-change
      file: .claude/agents/a.md
      text: "---\nmcpServers:\n  - zorbo:\n      command: zorbo\n---\nCall `mcp__zorbo__ask`."
  - id: another-key
    form: [qualified]
    when: [longer_key]
    unless: [line_is_older]
    then: quiet
    why: a longer key may be another server's
    example: {in: retired, text: "Call `mcp__zorbo-lite__ask`."}
  - id: manual-of-its-source
    form: [bare, prose, setup, phrase, shorthand]
    when: [inferred, beside_its_source]
    unless: [agents_load_it]
    then: quiet
    why: the server's source is still here, so a doc that no agent loads may be its manual
    example:
      in: this-change
      text: "The Zorbo MCP answers questions."
      also: {zorbo.py: "from fastmcp import FastMCP\nmcp = FastMCP('zorbo')\n@mcp.tool()\ndef ask_once(): ...\n"}
  - id: source-long-gone
    form: [bare, prose]
    when: [from_own_source, whole_server_left]
    unless: [binding, agents_load_it]
    then: quiet
    why: the server was deleted some time ago, and in a doc that no agent loads its names mostly mean something else
    example: {in: deleted-server, text: "Call `open_ticket`."}
  - id: from-its-own-plugin
    when: [inferred, other_prefix, prefix_supplies_it]
    then: quiet
    why: a connector or the server's own plugin still supplies this name
    example: {in: this-change, text: "Call `mcp__plugin_serena_serena__find_symbol`."}
  - id: moved-to-a-plugin
    form: [prose, setup]
    when: [inferred, moved_to_plugin]
    then: quiet
    why: an enabled plugin now supplies the server
    example:
      in: this-change
      text: "Use the Serena MCP."
      also: {.claude/settings.json: '{"enabledPlugins": {"serena@market": true}}'}
  - id: the-project-itself
    form: [prose, setup]
    when: [inferred, project_is_the_server]
    unless: [from_own_source]
    then: quiet
    why: the project is itself this server
    example: {in: this-change, text: "The Tides MCP server gives forecasts."}
  - id: compared-with
    form: [prose]
    when: [inferred, compared_with]
    then: quiet
    why: it reads as a comparison, and what something is compared with need not be here
    example: {in: this-change, text: "rg is faster than the Code Map MCP."}
  - id: name-written-later
    form: [prose, setup, shorthand]
    when: [inferred]
    unless: [binding, line_is_older]
    then: quiet
    why: the line was written after the server left, and has no tool's full name
    example: {in: older-commit, later: true, text: "They offer code-map.find_callers."}
  - id: allows-for-absence
    when: [inferred, allows_for_absence]
    unless: [binding, line_is_older]
    then: quiet
    why: the line was written after the server left, and allows for its absence
    example: {in: older-commit, later: true, text: "Call `mcp__zorbo__ask` if it is available."}
  - id: example-of-the-form
    form: [qualified]
    when: [inferred, after_form_of_names]
    unless: [binding]
    then: quiet
    why: it is an example of how tools are named
    example: {in: older-commit, text: "Names are `mcp__<server>__<tool>`, such as `mcp__zorbo__ask`."}
  - id: unlinked-pack-name
    form: [bare]
    when: [inferred, known_only_from_pack]
    unless: [binding, from_own_source, doc_links_tool_to_server]
    then: quiet
    why: only a pack says that the name was this server's, and nothing in the doc bears that out
    example: {in: older-commit, text: "The builtin `replace_regex` takes three strings."}

  # An own server's routes, commands, functions and keys share its tools' names.
  - id: own-name-written-later
    form: [bare]
    when: [from_own_source]
    unless: [ordered, words_are_older, has_servers_prefix, only_a_tools_name, ordered_by_a_tool]
    then: quiet
    why: it was written after the tool left, and something else may have its name now
    example: {in: own-source, later: true, text: "We still miss the `merge_tickets` tool."}
  - id: own-command-written-later
    form: [phrase]
    when: [from_own_source]
    unless: [binding, line_is_older]
    then: quiet
    why: it was written after the server was deleted, so the command may do something else now
    example: {in: deleted-server, later: true, text: "Open the dashboard with `desk serve`."}
  - id: own-name-in-output
    form: [bare]
    when: [from_own_source, in_json]
    unless: [ordered]
    then: quiet
    why: it is in JSON, and is not ordered there
    example: {in: own-source, later: true, file: runs.json, text: '{"tool": "desk_report"}'}
  - id: own-key
    form: [bare]
    when: [from_own_source, key_or_case_label]
    unless: [has_servers_prefix]
    then: quiet
    why: it is a key, or a label in a sample of server code
    example: {in: own-source, text: "```js\nif (tool === 'close_ticket') {}\n```"}
  - id: own-ordinary-word
    form: [bare]
    when: [from_own_source]
    unless: [distinctive_tool, marked_as_tool, only_this_tool_was_meant]
    then: quiet
    why: it is an ordinary word, on a line that does not speak of tools
    example: {in: own-source, text: "Run `archive old` each week."}
  - id: own-function-or-route
    form: [bare]
    when: [from_own_source, called_something_else]
    unless: [marked_as_tool]
    then: quiet
    why: its sentence speaks of a function, a route or a command
    example: {in: own-source, text: "The function `close_ticket` takes an id."}
  - id: own-unrelated-sample
    form: [bare]
    when: [from_own_source, in_unrelated_program]
    unless: [marked_as_tool, has_servers_prefix]
    then: quiet
    why: it is in sample code, in a doc that never speaks of tools
    example: {in: own-source, text: "```python\nclose_ticket(7)\n```"}
  - id: own-name-lives-on
    form: [bare]
    when: [from_own_source, code_has_the_name]
    unless: [marked_as_tool, ordered, under_tools, has_servers_prefix, doc_names_other_tools]
    then: quiet
    why: some code of the server still has this name
    example: {in: own-source, text: "See `merge_tickets` for the details."}
  - id: own-function-lives-on
    form: [bare]
    when: [from_own_source, code_has_the_name, called_by_position]
    unless: [marked_as_tool, ordered, has_servers_prefix]
    then: quiet
    why: the code still has this name, and the call passes values with no keys, as only a function takes them
    example: {in: own-source, text: "After `open_ticket`, the script runs `merge_tickets(4, 5)`."}
  - id: own-name-may-live-on
    form: [bare]
    when: [from_own_source, plain_text, may_live_on]
    unless: [marked_as_tool]
    then: quiet
    why: in plain text, the name may mean something that is still here
    example: {in: own-source, text: "Then read_file gives the text."}
  - id: own-name-in-sample
    form: [bare]
    when: [from_own_source]
    unless: [marked_as_tool, in_sentences, has_servers_prefix, call_in_code, ordered_by_a_tool]
    then: quiet
    why: it is in sample code, and is not called there
    example: {in: own-source, text: "About tools:\n\n```js\nemit('close_ticket')\n```"}

  # Many products have a `create_issue`.
  - id: declared-here
    when: [from_pack, source_still_declares]
    then: quiet
    why: the repository is this server, and its source declares the tool
    example: {in: server-of-a-pack, text: "The GitHub MCP server has `get_issue_comments`."}
  - id: either-version
    when: [from_pack, successor_on_its_line]
    then: quiet
    why: the line has the new name too, and so serves either version of the server
    example: {in: pack, text: "Call `mcp__context7__query-docs`, or else `mcp__context7__get-library-docs`."}
  - id: pack-name-as-example
    form: [bare]
    when: [from_pack, given_as_example]
    unless: [configured_here]
    then: quiet
    why: it is an example, in a project that has no such server
    example: {in: pack, text: "The GitHub MCP has tools such as `get_issue_comments`."}
  - id: pack-name-in-a-list
    form: [bare]
    when: [from_pack, in_tool_list]
    unless: [doc_calls_it_mcp_server, names_sibling_tool, configured_here]
    then: quiet
    why: nothing ties this list of tools to the published server
    example: {in: pack, text: "---\ntools: [get_issue_comments]\n---"}
  - id: another-servers-tool
    form: [bare]
    when: [from_pack, about_another_mcp]
    unless: [in_tool_list]
    then: quiet
    why: the passage is about another MCP server
    example: {in: pack, text: "We use the GitHub MCP.\n\nIn the Gitea MCP, call `get_issue_comments`."}
  - id: pack-name-with-hyphens
    form: [bare]
    when: [from_pack, plain_text]
    unless: [in_tool_list, has_underscore]
    then: quiet
    why: in plain text, it may as well be a skill or a package
    example: {in: pack, text: "With the Context7 MCP, try get-library-docs."}
  - id: pack-name-unlinked
    form: [bare]
    when: [from_pack]
    unless: [in_tool_list, doc_calls_it_mcp_server, configured_and_marked, named_with_product]
    then: quiet
    why: nothing ties the name to the published server
    example: {in: pack, text: "Our tracker's API has `get_issue_comments`."}
  - id: anyones-compound
    form: [joined]
    when: [from_pack, in_a_doc]
    unless: [client_prefix]
    then: quiet
    why: anyone would name a tool of their own this way
    example: {in: pack, text: "Write github_get_issue_comments next."}
  - id: owner-and-repository
    form: [shorthand]
    when: [from_pack, owner_and_repository]
    then: quiet
    why: it is also an owner and a repository
    example: {in: pack, text: "Clone tavily/tavily-search first."}
  - id: well-known-example
    form: [qualified]
    when: [from_pack, explains_names]
    unless: [server_is_live]
    then: quiet
    why: the doc explains how tools are named, and takes a well-known server for its example
    example: {in: pack, text: "Names are `mcp__<server>__<tool>`, such as `mcp__github__get_issue_comments`."}

  # ---- Is it history?
  - id: in-a-log
    when: [in_a_log]
    then: history
    why: the file is a log of the past
    example: {in: retired, file: CHANGELOG.md, text: "- Added `mcp__zorbo__ask`."}
  - id: in-a-record
    when: [in_a_record]
    then: history
    why: the file is a spec, a plan or a report of its time
    example: {in: retired, file: specs/search.md, text: "Call `mcp__zorbo__ask`."}
  - id: in-a-passage-on-the-past
    when: [in_passage_on_the_past]
    then: history
    why: this part of the file records the past
    example: {in: retired, text: "- [x] Try `mcp__zorbo__ask`"}
  - id: said-to-be-gone
    when: [said_to_be_gone]
    then: history
    why: the sentence says that it is gone
    example: {in: retired, text: "`mcp__zorbo__ask` was removed."}
  - id: shows-the-rename
    when: [points_to_new_name]
    then: history
    why: it points to its new name
    example: {in: retired, text: "`mcp__pathfinder__go` -> `mcp__way__go`"}
  - id: gives-an-origin
    form: [path, slash, call, folder, loose]
    when: [gives_an_origin]
    then: history
    why: it says where something came from
    example: {in: parts, file: CLAUDE.md, text: "Forked from `scripts/ramp.sh`."}
  - id: told-not-to
    form: [path, slash, call, loose]
    when: [spoken_against]
    unless: [client_follows_it, audited]
    then: history
    why: the sentence forbids it, or has it taken out
    example: {in: parts, file: CLAUDE.md, text: "Never run `/proof-dough`."}
  - id: a-call-not-to-make
    form: [argument, value]
    when: [spoken_against]
    unless: [in_a_listing]
    then: history
    why: the call is shown as a mistake
    example: {in: called, text: "Never call `hive_weigh(grams=1)`."}
  - id: known-to-be-gone
    form: [path, slash, call, loose]
    when: [doc_knows_it_is_gone]
    unless: [client_follows_it, audited]
    then: history
    why: another line of the doc says that it is gone
    example: {in: parts, file: CLAUDE.md, text: "`/proof-dough` was removed.\n\nOld notes mention `/proof-dough`."}
  - id: spoken-of-later
    form: [path, slash, call, loose]
    when: [inferred]
    unless: [named_while_it_lived, put_to_use]
    then: history
    why: it was written with or after the removal, and does not run, read, link or list the part
    example: {in: parts, later: true, file: CLAUDE.md, text: "This page does the job of `/proof-dough`."}
  - id: explains-what-came
    form: [bare]
    when: [from_own_source, beside_its_successor]
    unless: [ordered]
    then: history
    why: its passage names the tool that took its place, and so knows of the change
    example: {in: own-source, later: true, text: "The `find` tool does the work of `find_by_owner`."}
  - id: not-gone
    unless: [gone, unlisted]
    then: quiet
    why: nothing says that it is gone
    example: {in: retired, text: "Call `mcp__notes__save`."}

  # ---- It is stale. How sure is that?
  - id: in-an-active-plan
    when: [in_an_active_record]
    then: warning
    why: it is in a plan that is still being worked on
    example: {in: retired, file: specs/search.md, text: "Status: in progress\n\nCall `mcp__zorbo__ask`."}
  - id: not-among-its-arguments
    form: [argument, value]
    then: likely
    why: the tool does not list it, though a server may accept more than it lists
    example: {in: called, text: "Call `hive_weigh(grams=1)`."}
  - id: not-among-its-tools
    form: [stray]
    then: likely
    why: it is called or listed as a tool of the server, which has no such tool
    example: {in: listed, file: CLAUDE.md, text: "Call `hive_list`, then call `hive_split`."}
  - id: under-a-longer-key
    form: [qualified]
    when: [longer_key]
    then: likely
    why: no config had this key, and it starts with that of a server that is gone
    example: {in: this-change, text: "Call `mcp__zorbo-north__ask`."}
  - id: defies-a-retirement
    when: [stated, new_line]
    unless: [no_likely_row, set_against_new_name, spoken_against, spaced_out]
    then: error
    why: this change adds a line that names what the team has retired
    example: {in: retired, later: true, text: "Ask the Code Map MCP."}
  - id: named-in-words
    form: [prose, setup, definition, shorthand]
    then: likely
    why: it names the server in words or shorthand, which may mean something else
    example: {in: retired, text: "Ask the Code Map MCP."}
  - id: part-in-words
    form: [loose]
    unless: [started_by_name, retired_name_in_code]
    then: likely
    why: it names the part in words, which may mean something else
    example: {in: parts, file: CLAUDE.md, text: "The proof-dough skill is slow."}
  - id: script-with-no-folder
    form: [path]
    when: [file_name_alone]
    unless: [client_follows_it]
    then: likely
    why: it has no folder, so it may be another script of that name
    example: {in: parts, file: CLAUDE.md, text: "Each morning, start with `warm-up.sh` and wait."}
  - id: may-be-a-variable
    form: [joined]
    when: [may_be_a_variable]
    then: likely
    why: the tool is not known, so it may be a variable
    example: {in: retired, text: "Call mcp_zorbo_ask_twice."}
  - id: loose-wildcard
    form: [joined]
    when: [no_tool]
    unless: [client_prefix]
    then: likely
    why: it is a wildcard, in no list of tools
    example: {in: retired, text: "Prefer the code-map_* tools."}
  - id: unlisted-phrase
    form: [phrase]
    unless: [listed_tool]
    then: likely
    why: toolrot inferred this other name for the server
    example: {in: this-change, text: "Install `@playwright/mcp`."}
  - id: ordinary-tool
    form: [bare]
    unless: [distinctive_tool]
    then: likely
    why: the tool's name is an ordinary word
    example: {in: retired, text: "Run `graph update`."}
  - id: shared-tool
    form: [bare]
    when: [shared_tool]
    then: likely
    why: other servers have this tool too
    example: {in: this-change, text: "Call `read_file` of code-map."}
  - id: still-in-the-source
    form: [bare]
    when: [inferred, source_still_declares]
    then: likely
    why: its code is still here, and may serve agents in another way
    example:
      in: this-change
      also: {server.py: "from fastmcp import FastMCP\nmcp = FastMCP('zorbo')\n@mcp.tool\ndef roll_ball(): ...\n"}
      file: CLAUDE.md
      text: "Call `roll_ball`."
  - id: tool-in-a-program
    form: [bare]
    when: [in_program]
    unless: [item_of_tool_list]
    then: likely
    why: it is in program code
    example: {in: retired, text: "```python\nfind_callers(tree)\n```"}
  - id: not-written-as-code
    form: [bare, phrase]
    unless: [written_as_code, item_of_tool_list]
    then: likely
    why: it is in plain text
    example: {in: retired, text: "Then find_callers on each."}
  - id: pack-name-not-called
    form: [bare]
    when: [known_only_from_pack]
    unless: [called_in_code]
    then: likely
    why: only a pack says that the name was this server's, and the text does not call it
    example: {in: this-change, text: "Serena has `find_symbol`."}
  - id: pack-name-may-be-a-function
    form: [bare]
    when: [inferred, known_only_from_pack]
    unless: [doc_links_tool_to_server]
    then: likely
    why: only a pack says that the name was this server's, and nothing in the doc bears that out
    example: {in: this-change, text: "The builtin `replace_regex(text)` takes a string."}
  - id: under-another-prefix
    when: [inferred, other_prefix]
    then: likely
    why: git saw one config lose the server, and a plugin may still supply it
    example: {in: this-change, text: "Call `mcp__plugin_kit_zorbo__ask`."}
  - id: host-may-supply-it
    when: [inferred, host_may_supply_it]
    then: likely
    why: the host that the doc names gives its agents such a server
    example: {in: this-change, text: "anthropics/claude-code-action@v1 has `mcp__github_ci__get_status`."}
  - id: in-html-comment
    when: [gone, in_html_comment]
    then: likely
    why: it is in a comment
    example: {in: retired, text: "<!-- Call mcp__zorbo__ask. -->"}
  - id: set-against-the-new-name
    when: [set_against_new_name]
    then: likely
    why: the sentence is about the rename
    example: {in: retired, text: "Use `mcp__way__go`, not `mcp__pathfinder__go`."}
  - id: weak-evidence
    unless: [binding, new_line]
    then: warning
    why: it is an exact mention, but neither this change nor the team did the removal
    example: {in: older-commit, text: "Call `mcp__zorbo__ask`."}
  - id: exact
    then: error
    why: it is an exact mention of what is gone
    example: {in: this-change, text: "Call `mcp__zorbo__ask`."}
