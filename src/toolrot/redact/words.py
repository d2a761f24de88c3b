"""Tells the words that people write from the strings that machines generate."""

import re

from toolrot.patterns import lazy_pattern


def verbose(text: str) -> re.Pattern[str]:
    """It is compiled at first use, since a clean run needs none of these."""
    return lazy_pattern(text, re.VERBOSE)


# `ghp_` and 36 more characters. The prefix is harmless, and tells the reader what was hidden.
KNOWN_TOKEN = verbose(r"""
    (?<![A-Za-z0-9_-])
    (?: gh[pousr]_ | github_pat_ | gl(?:pat|ptt|rt|dt)- | glsa_ | glc_      # GitHub, GitLab, Grafana
      | sk-(?:ant-|proj-|or-)? | [sr]k_(?:live|test)_ | whsec_              # Anthropic, OpenAI, Stripe
      | xox[a-z]- | xapp- | AKIA | ASIA | AIza | ya29\. | GOCSPX-           # Slack, AWS, Google
      | npm_ | pypi- | hf_ | r8_ | gsk_ | xai- | pplx- | tvly- | fc- | ctx7sk-
      | ntn_ | lin_api_ | sbp_ | sntry[su]_ | dop_v1_ | dckr_pat_ | figd_ | shp(?:at|ss|ca)_ | ATATT | SG\. | hvs\.
      | eyJ                                                                 # a JSON web token
    )
    (?P<value>
        (?= [\w.-]{0,60}? [A-Z0-9] )  # not `npm_config_registry` or `sk-learn-tutorial`
        [\w-]{12,} (?: \.[\w-]{6,} )* =*
    )
""")

# The runs of letters and digits in a name: `context7` and `mcp` in `context7-mcp`.
_RUN = verbose(r"[^\W_]+")
# `8080`, `context7`, `k8s`, `21st`, `S3`, `XcodeBuildMCP`, `workspaceFolder`, `iOS`
_WRITTEN_WORD = verbose(r"""
      \d{1,5}
    | \d{0,2} [A-Z]?[a-z]{1,20} (?: \d{1,4} | \d{1,2}[a-z]{1,12} )?
    | \d{0,2} [A-Z]{1,20} (?: \d{1,4} | \d{1,2}[A-Z] )? s?
    | (?: [a-z]{1,20} | [A-Z]{1,4} )? (?: [A-Z][a-z]{2,15} | Id | To | By | Of | In | On ){1,8} [A-Z]{0,4} \d{0,2}
    | [a-z]{1,12} [A-Z]{2,4}
    | [^\W\d_a-zA-Z]+ | [A-Za-zÀ-ɏ][a-zÀ-ɏ]{1,19}  # other alphabets
""")
# `xkqzrtwp`
_UNPRONOUNCEABLE = verbose(r"(?i) [b-df-hj-np-tv-xz]{8}")
# `GITHUB_TOKEN`, `api_key`
_VARIABLE = verbose(r"[A-Z][A-Z0-9_]* | [a-z][a-z0-9_]*")
# `Zq`, `7`, `FAKE`, `9` and `tok` in `Zq7FAKE9tok`
_STRETCH = verbose(r"[A-Z]?[a-z]+ | [A-Z]+ | \d+")


def is_plain(text: str) -> bool:
    """Whether `text` is made of words and small numbers. A weak password is too, so its place must be safe as well."""
    if KNOWN_TOKEN.search(text):
        return False
    runs = _RUN.findall(text)
    return all(len(run) <= 40 and _WRITTEN_WORD.fullmatch(run) and not _UNPRONOUNCEABLE.search(run) for run in runs)


def is_variable(name: str) -> bool:
    """Whether `name` reads as a variable's name. People paste the token itself where its name belongs."""
    return bool(_VARIABLE.fullmatch(name)) and is_plain(name)


def is_random(text: str) -> bool:
    """Whether `text` changes between cases and digits as often as only a generated key does."""
    stretches = _STRETCH.findall(text)
    has_both_cases = text != text.lower() and text != text.upper()
    is_choppy = len(stretches) >= 6 and sum(map(len, stretches)) < 3.2 * len(stretches)
    has_long_run = max(map(len, _RUN.findall(text)), default=0) >= 10
    return has_both_cases and is_choppy and has_long_run and not is_plain(text)
