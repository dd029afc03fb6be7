"""What the manual links to and names exists, and its lists are complete."""

import re

import pytest
from docs.manual import PAGES, ROOT, first_column, prose_of, section, text_of

import billsift
from billsift.export.formats import EXPORT_FORMATS
from billsift.fields import FIELDS
from billsift.reasons import REASON_CODES

SOURCE = ROOT / "src" / "billsift"
ALL_PAGES = [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("tests/*/README.md")]
# These only look like paths in the repository.
NOT_PATHS = {"build/model/", "n/a"}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def links(page):
    """The file and the anchor of each link within the repository."""
    targets = (target.partition("#") for target in re.findall(r"\]\((?!https?:)(.+?)\)", prose_of(page)))
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in targets]


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", ALL_PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_named_paths_exist(page):
    quoted = re.findall(r"`([\w.]+/[\w./<>-]*|\w+\.py)`", prose_of(page))
    paths = {path for path in quoted if not path[0].isdigit() and path not in NOT_PATHS}
    paths |= set(re.findall(r"\b(?:src|tests|scripts|examples)/[\w./-]*\w", text_of(page)))
    paths |= {f"benchmarks/{name}.py" for name in re.findall(r"-m benchmarks\.(\w+)", text_of(page))}
    paths = {path.replace("<code>", "en") for path in paths}
    assert not [path for path in paths if not (ROOT / path).exists() and not (SOURCE / path).exists()]


def test_named_make_targets_exist():
    named = {target for page in PAGES for target in re.findall(r"(?:^|`)make (\w+)", text_of(page), re.MULTILINE)}
    assert {"run", "test"} <= named <= set(re.findall(r"^(\w+):", text_of(ROOT / "Makefile"), re.MULTILINE))


def test_pages_that_the_source_names_exist():
    files = (path for path in SOURCE.rglob("*") if path.suffix in (".py", ".txt", ".toml", ".js", ".html"))
    named = {page for path in files for page in re.findall(r"\bdocs/[\w-]+\.md", text_of(path))}
    assert not [page for page in named if not (ROOT / page).exists()]


def test_the_readme_lists_every_page():
    assert set(ROOT.glob("docs/*.md")) <= {path for path, _ in links(ROOT / "README.md")}


def test_every_image_is_shown():
    assert set(ROOT.glob("docs/images/*")) <= {path for page in PAGES for path, _ in links(page)}


@pytest.mark.parametrize(
    ("page", "heading", "records"),
    [("reasons.md", "Codes", REASON_CODES), ("output.md", "Fields", FIELDS), ("output.md", "Formats", EXPORT_FORMATS)],
    ids=["reasons", "fields", "formats"],
)
def test_a_table_lists_exactly_its_records(page, heading, records):
    assert sorted(first_column(section(page, heading))) == sorted(records)


def test_every_public_function_is_described():
    manual = "".join(map(text_of, PAGES))
    assert not [name for name in billsift.__all__ if name.islower() and not re.search(rf"[`.]{name}\b", manual)]


def test_the_map_has_every_folder():
    folders = {f"{path.parent.name}/" for path in SOURCE.glob("*/__init__.py")}
    assert folders <= set(first_column(prose_of(ROOT / "CONTRIBUTING.md")))
