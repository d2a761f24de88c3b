"""Skills, agents, commands and files that have left, and the lines that still order them."""

import json

import pytest
from support import not_on_windows

SKILL, AGENT = ".claude/skills/proof-dough/SKILL.md", ".claude/agents/sums.md"
PARTS = {
    SKILL: "---\nname: proof-dough\n---\nWait until it doubles.\n",
    AGENT: "---\nname: sum-checker\n---\nAdd the column again.\n",
    ".claude/commands/soak-plots.md": "Open the valve.\n",
    "scripts/ramp-up.sh": "echo ramp\n",
    "guides/frost.md": "Cover the beds.\n",
}


def without_parts(repo, files):
    return repo.commit(PARTS | files).write(dict.fromkeys(PARTS))


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("Run `/proof-dough`.", "skill"),
        ("Codex runs it as $proof-dough.", "skill"),
        ('Skill("proof-dough")', "skill"),
        ("First load the `proof-dough` skill.", "skill"),
        ("Run /project:soak-plots.", "command"),
        ('Task(subagent_type: "sum-checker")', "agent"),
        ("Ask @agent-sum-checker.", "agent"),
        ("Run `bash scripts/ramp-up.sh`.", "file"),
        ('Run "$CLAUDE_PROJECT_DIR"/scripts/ramp-up.sh.', "file"),
        ("See [frost](guides/frost.md#heater).", "file"),
    ],
)
def test_an_exact_mention_fails_the_change_that_removes_the_part_and_then_warns(repo, line, rule):
    without_parts(repo, {"CLAUDE.md": f"{line}\n"})
    assert repo.found() == [f"error removed-{rule} CLAUDE.md:1"]
    assert repo.commit().found() == [f"warning removed-{rule} CLAUDE.md:1"]


def test_only_files_that_agents_load_are_checked_and_audit_reads_the_rest(repo):
    without_parts(repo, {"README.md": "Run `/proof-dough`.\n\nThe proof-dough step is slow.\n"})
    assert repo.found() == []
    assert repo.found("audit", "proof-dough") == [
        "error removed-skill README.md:1",
        "warning removed-skill README.md:3",
    ]


def test_a_line_that_comes_with_the_removal_fails_only_if_it_uses_the_part(repo):
    without_parts(repo, {}).write({"CLAUDE.md": "Baking does the job of `/proof-dough`.\n\nRun `/proof-dough`.\n"})
    assert repo.found() == ["error removed-skill CLAUDE.md:3"]


def test_an_agent_goes_by_its_name_key_and_git_gives_the_heir(repo):
    repo.commit(PARTS | {"CLAUDE.md": 'subagent_type: "sum-checker"\nSee guides/frost.md.\n'})
    repo.write({AGENT: "---\nname: auditor\n---\nAdd the column again.\n"})
    repo.write({"guides/frost.md": None, "runbooks/frost.md": PARTS["guides/frost.md"]})
    assert repo.run("check", "--fix").code == 0
    assert repo.path("CLAUDE.md").read_text() == 'subagent_type: "auditor"\nSee runbooks/frost.md.\n'


def test_rules_and_matchers_on_a_dead_part_are_found(repo):
    hooks = {"SubagentStop": [{"matcher": "sum-checker", "hooks": []}]}
    settings = {"permissions": {"deny": ["Skill(proof-dough:*)"]}, "hooks": hooks}
    files = {".claude/settings.json": json.dumps(settings), ".claude/agents/b.md": "---\nskills: [proof-dough]\n---\n"}
    assert sorted(without_parts(repo, files).found()) == [
        "error removed-agent .claude/settings.json:1",
        "error removed-skill .claude/agents/b.md:2",
        "error removed-skill .claude/settings.json:1",
    ]


def test_a_path_that_the_client_follows_needs_no_history(folder):
    hook = {"type": "command", "command": 'python3 "$CLAUDE_PROJECT_DIR"/.claude/guard.py'}
    folder.write(
        {
            ".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [{"hooks": [hook]}]}}),
            ".mcp.json": '{"mcpServers": {"desk": {"command": "node", "args": ["bin/desk.mjs"]}}}',
            "bin/other.mjs": "",
            "CLAUDE.md": "@style.md\n\nAsk @alice about `@notes.md`.\n",
        }
    )
    places = [".claude/settings.json", ".mcp.json", "CLAUDE.md"]
    assert folder.found() == [f"warning removed-file {path}:1" for path in places]


@pytest.mark.parametrize(
    ("deny", "count"), [(["MultiEdit(.env)"], 1), (["MultiEdit(.env)", "Edit(.env)"], 0), (["MultiEdit", "Edit"], 0)]
)
def test_a_deny_rule_on_a_dropped_built_in_tool_guards_nothing(folder, deny, count):
    folder.write({".claude/settings.json": json.dumps({"permissions": {"deny": deny}})})
    assert folder.found() == ["warning dead-pattern .claude/settings.json:1"] * count


def test_elsewhere_a_suppression_and_a_baseline_each_silence_a_part(repo):
    lines = "Run `/proof-dough`.\nRun `/soak-plots`. <!-- toolrot: ignore -->\nSee guides/frost.md.\n"
    without_parts(repo, {"CLAUDE.md": lines, ".toolrot.yaml": "elsewhere: [skill:proof-dough]\n"})
    assert repo.found() == ["error removed-file CLAUDE.md:3"]
    repo.run("check", "--write-baseline", "base.json")
    assert repo.found("check", "--baseline", "base.json") == []


def test_retire_takes_a_plain_name_that_is_one_part(repo):
    repo.commit(PARTS | {"CLAUDE.md": "Run `/soak-plots`.\n"})
    assert repo.run("retire", "soak-plots", "--use", "the timer").code == 0
    assert "command: soak-plots" in repo.path(".toolrot.yaml").read_text()
    assert [(f["rule"], f["help"]) for f in repo.findings()] == [("removed-command", "use the timer")]


def test_tools_explains_a_part(repo):
    without_parts(repo, {"CLAUDE.md": "Run `/proof-dough`.\nThe proof-dough step is slow.\n"})
    assert [(part["part"], part["state"]) for part in repo.report("tools")["parts"]] == [("skill:proof-dough", "gone")]
    answer = repo.report("tools", "proof-dough")
    assert [(place["line"], place["reason"]) for place in answer["matches"][0]["named"]] == [(1, "exact")]
    assert "[nothing-says-part]" in answer["written"][0]["reason"]


def test_a_slip_in_a_parts_name_gets_a_hint(repo):
    assert "did you mean `proof-dough`" in repo.commit(PARTS).run("audit", "skill:proof-dogh").text


def test_the_agent_hears_of_a_part_that_its_edit_renamed_and_of_dead_ones_at_the_start(repo):
    repo.commit(PARTS | {"CLAUDE.md": 'subagent_type: "sum-checker"\n'})
    repo.write({AGENT: PARTS[AGENT].replace("sum-checker", "auditor")})
    edit = {"file_path": str(repo.path(AGENT)), "old_string": "sum-checker", "new_string": "auditor"}
    after_edit = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": edit}
    for payload in (after_edit, {"hook_event_name": "SessionStart", "source": "startup"}):
        said = repo.run("hook", stdin=json.dumps(payload | {"cwd": str(repo.root)})).text
        assert "the agent `sum-checker` is no longer here" in said


def test_a_repository_that_is_one_skill_keeps_its_name_when_a_copy_goes(repo):
    skill = "---\nname: kiln-log\n---\nFire.\n"
    repo.commit({"SKILL.md": skill, ".factory/skills/kiln-log/SKILL.md": skill, "CLAUDE.md": "Run `/kiln-log`.\n"})
    assert repo.write({".factory/skills/kiln-log/SKILL.md": None}).found() == []


@pytest.mark.parametrize(
    "line",
    [
        "Dispatch one subagent sum-checker.",
        "`sum-checker` is REQUIRED for any table.",
        "**Do not guess.**\n\n**Be quick.** The planner may ask `sum-checker`.",
    ],
)
def test_a_loose_name_is_reported_as_its_part_goes(repo, line):
    without_parts(repo, {"CLAUDE.md": f"{line}\n"})
    assert [(finding["severity"], finding["rule"]) for finding in repo.findings()] == [("warning", "removed-agent")]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("The sum-checker agent is slow.", []),
        ("The sum-checker agent is slow.\n\nIts log is `sum-checker.txt`.", []),
        ("The `sum-checker` agent is slow.", [1]),
        ("The **sum-checker** agent is slow.", [1]),
        ('The sum-checker agent is slow.\n\nTask(subagent_type: "sum-checker")', [1, 3]),
    ],
)
def test_a_loose_name_of_a_part_that_left_earlier_must_be_set_off_or_called(repo, text, lines):
    without_parts(repo, {"CLAUDE.md": f"{text}\n"}).commit()
    assert repo.found() == [f"warning removed-agent CLAUDE.md:{line}" for line in lines]


def test_the_lines_that_are_not_reported_are_counted_as_a_part_goes(repo):
    without_parts(repo, {"CLAUDE.md": "Ask sum-checker.\n"})
    assert "not reported: 1 other line in 1 file with `agent:sum-checker`" in repo.run("check").err


def test_a_rename_rewrites_a_name_in_code_and_audit_knows_the_heir_of_the_rest(repo):
    repo.commit(PARTS | {"CLAUDE.md": "`sum-checker` is quick.\n\nAsk sum-checker.\n"})
    said = repo.run("rename", "agent:sum-checker", "adder").err
    assert "`toolrot audit agent:sum-checker --fix --unsafe-fixes` may rewrite 1 likely mention" in said
    assert repo.path("CLAUDE.md").read_text() == "`adder` is quick.\n\nAsk sum-checker.\n"
    repo.run("audit", "agent:sum-checker", "--fix", "--unsafe-fixes")
    assert repo.path("CLAUDE.md").read_text() == "`adder` is quick.\n\nAsk adder.\n"


def test_no_fix_is_promised_for_a_likely_name_in_frontmatter(repo):
    other = "---\nname: boss\ndescription: Leads the sum-checker agent\n---\nLead.\n"
    repo.commit(PARTS | {".claude/agents/boss.md": other}).run("rename", "agent:sum-checker", "adder")
    result = repo.run("check")
    assert ("boss.md:3" in result.out, "--unsafe-fixes" in result.text) == (True, False)


def test_an_audit_of_a_name_that_never_was_says_so(repo):
    assert "nothing here names `zzz`" in repo.commit(PARTS).run("audit", "skill:zzz").err


@pytest.mark.parametrize(
    "files",
    [
        {".claude/skills/fire/SKILL.md": "Run ${CLAUDE_SKILL_DIR}/ramp-up.sh.\n", ".claude/skills/fire/ramp-up.sh": ""},
        {"CLAUDE.md": 'Skill(skill="soak-plots:east")\n'},
        {"CLAUDE.md": "Run `/proof-dough`.\n", "skills-lock.json": '{"skills": {"proof-dough": {}}}'},
        {"CLAUDE.md": 'Say what is wrong (e.g., "cannot run scripts/ramp-up.sh").\n'},
        {"CLAUDE.md": "# Oven\n\n## Trials (archived)\n\n- `scripts/ramp-up.sh`\n"},
        {"skills/fire/.planning/one.md": "Run `/proof-dough`.\n"},
        {"skills/fire/old.md": "# Fire\n\n> **Historical:** before the move.\n\nRun `/proof-dough`.\n"},
    ],
)
def test_what_does_not_order_the_part_that_left_is_not_reported(repo, files):
    assert without_parts(repo, files).found() == []


def test_an_agent_that_moved_to_a_plugin_under_skills_is_still_there(repo):
    plugin = {"skills/kit/.claude-plugin/plugin.json": '{"name": "kit"}', "skills/kit/agents/sums.md": PARTS[AGENT]}
    assert without_parts(repo, {"CLAUDE.md": "Ask @agent-sum-checker.\n"}).write(plugin).found() == []


def test_the_key_of_a_call_is_no_name(repo):
    repo.commit({".claude/skills/skill/SKILL.md": "Go.\n", "CLAUDE.md": 'Skill(skill: "other")\n'})
    assert repo.write({".claude/skills/skill/SKILL.md": None}).found() == []


@not_on_windows("it takes a right to make links")
def test_a_skill_whose_folder_became_a_link_to_elsewhere_is_not_gone(repo):
    repo.commit(PARTS | {"CLAUDE.md": f"Run `/proof-dough`, as {SKILL} says.\n"})
    repo.git("rm", "-rq", ".claude/skills/proof-dough")
    assert repo.run("check").code == 1
    repo.path(".claude/skills").mkdir(exist_ok=True)
    repo.path(".claude/skills/proof-dough").symlink_to(repo.home / "shelf/proof-dough")
    assert repo.found() == []
    assert repo.commit().found() == []


@pytest.mark.parametrize(("pattern", "code"), [(".claude/skills/", 0), (".claude/", 1), ("build/", 1)])
def test_a_skill_that_git_now_ignores_is_installed_unless_tracked_parts_are_ignored_too(repo, pattern, code):
    repo.commit(PARTS | {"CLAUDE.md": "Run `/proof-dough`.\n"}).write({SKILL: None, ".gitignore": f"{pattern}\n"})
    assert repo.run("check").code == code


def test_the_value_of_another_programs_option_is_no_part(repo):
    skill = "kit/skills/baker/SKILL.md"
    repo.commit({skill: "Bake.\n", "CLAUDE.md": "COPY --chown=kit:baker . .\n\nRun kit:baker.\n"})
    assert repo.write({skill: None}).found() == ["error removed-skill CLAUDE.md:3"]


def test_what_an_archived_instruction_file_imports_is_not_loaded(repo):
    old = {"releases/v1/CLAUDE.md": "@method.md\n", "releases/v1/method.md": 'Call Skill("proof-dough").\n'}
    assert without_parts(repo, old).found() == []


@pytest.mark.parametrize(("skill", "code"), [("archive/SKILL.md", 0), ("archive/archive/SKILL.md", 1)])
def test_a_skill_may_be_called_archive(repo, skill, code):
    repo.commit({".claude/commands/archive.md": "File it.\n", "CLAUDE.md": "Run `/archive`.\n"})
    repo.write({".claude/commands/archive.md": None, f".claude/skills/{skill}": "Put it away.\n"})
    assert repo.run("check").code == code
