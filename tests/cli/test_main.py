import sys
import tomllib
from pathlib import Path

import pytest

from billsift.cli.main import COMMANDS, main
from billsift.cli.wildcards import expanded
from billsift.errors import UsageError


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: billsift {command}" in capsys.readouterr().out


@pytest.mark.parametrize("args", [[], ["typo"], ["extract"], ["extract", "a.pdf", "--workers", "0"]])
def test_a_wrong_call_exits_with_2(args):
    with pytest.raises(SystemExit, match="2"):
        main(args)


def test_wildcards_as_windows_has_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in [old]").mkdir()
    inner = str(Path("in [old]/c.pdf"))
    for name in ("b.pdf", "a[1].pdf", "a.txt", inner):
        Path(name).touch()
    assert list(expanded(["*.pdf", "-", "s3://bills/a?.pdf"])) == ["a[1].pdf", "b.pdf", "-", "s3://bills/a?.pdf"]
    assert list(expanded([inner.replace("c", "?")])) == [inner]
    assert list(expanded(["**"])) == ["a.txt", "a[1].pdf", "b.pdf", inner]
    with pytest.raises(UsageError, match="no file matches"):
        list(expanded(["*.png"]))


def test_the_version_is_that_of_the_package(capsys):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"billsift {project['version']}\n"


def test_a_missing_extra_is_named_with_the_package_that_is_missing(tmp_path, monkeypatch, capsys):
    for name in [name for name in sys.modules if name.startswith("billsift.synth")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "faker", None)
    assert main(["synth", "-n", "1", "-o", str(tmp_path)]) == 2
    assert "(faker is missing). In a clone of billsift, run: pip install '.[synth]'" in capsys.readouterr().err
