"""The built-in rules as the build has parsed them."""

from support import ROOT

from toolrot.config import prebuilt
from toolrot.config.load import built_in_packs


def test_every_file_is_found_by_its_text_and_an_edited_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(prebuilt, "LOCATION", tmp_path / "prebuilt.cache")
    monkeypatch.setattr(prebuilt, "_by_digest", prebuilt._by_digest.__wrapped__)
    sources = built_in_packs("")
    assert (len(sources), prebuilt.find(sources[0].text)) == (len(list(ROOT.glob("rules/**/*.yaml"))), None)
    prebuilt.write(sources)
    for source in sources:
        assert prebuilt.find(source.text) == prebuilt.as_json(source.text, with_positions=False)
        assert prebuilt.find(f"{source.text}\nmore: 1\n") is None
