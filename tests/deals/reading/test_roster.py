import io
import re
import zipfile
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.deals.roster_file import RosterRow, read_roster
from domain.refusal import Refusal, TooLarge, Unreadable

ID = 812345678901234567
CLEAN = f"name,discord_id,handle,views,engagement\nZoë,{ID},zoe,12500,4\nBen,,ben,1200000,\n"
CREATORS = [("Zoë", ID, "zoe", [12_500], 4), ("Ben", None, "ben", [1_200_000], None)]


def read(content):
    return read_roster(content.encode() if isinstance(content, str) else content, "roster")


def creators(roster):
    return [(row.name, row.discord_id, row.handle, row.views, row.engagement) for row in roster.rows]


def problems(roster):
    return {problem.number: problem.text for problem in roster.problems}


def workbook(*, formats=(), **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell, number_format in formats:
            sheet[cell].number_format = number_format
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        "sep=;\r\n" + CLEAN.replace(",", ";"),
        "Spring creators and their views,,\n\n" + CLEAN.replace("\n", "\n,,,,\n") + "Total,,,1212500,\n",
        f"Aufrufe;Engagement;Name;Discord;ID\n12.500;4,0 %;Zoë;@zoe;{ID}\n1,2 M;-;Ben;ben;2\n",
        "Creator,Total views,Avg. Views,ER,Username,User ID\n"
        f'Zoë,9M,12.5K,0.04,zoe,"=""{ID}"""\nBen,9M,"1,200,000",n/a,ben,\n',
        f"Name|Views (K)|Eng. rate|Handle|Discord ID\nZoë|12.5|4%|zoe|<@{ID}>\nBen|1200||ben|\n",
    ],
)
def test_a_roster_as_people_save_it_reads_like_a_clean_one(content):
    roster = read(content)
    assert (creators(roster), roster.problems) == (CREATORS, [])


@pytest.mark.parametrize(
    ("name", "encoding"), [("José Muñoz", "cp1252"), ("Niño", "cp1252"), ("José", "cp1252")]
)
def test_a_name_in_a_windows_code_page_is_read(name, encoding):
    assert read(f"name,views\r\n{name},500\r\n".encode(encoding)).rows[0].name == name


def test_bad_rows_are_named_and_stop_no_other():
    roster = read(
        'name,views,engagement\nAna,-5,\n"Bo,100,\nCy,12,500,4%\n,300,\nDi,400,4\ndi,500,\nEd,600,0.04\nFay,#REF!,\n'
    )
    assert [(row.number, row.name) for row in roster.rows] == [(3, "Bo"), (6, "Di")]
    causes = {2: "negative", 4: "more cells", 5: "no creator", 7: "row 6", 8: "two ways", 9: "not a number"}
    assert problems(roster).keys() == causes.keys()
    assert all(cause in problems(roster)[number] for number, cause in causes.items())


def test_a_rounded_id_is_dropped_and_its_row_kept():
    for content in (
        "name,discord id,views\nAna,8.12E+17,500\n",
        workbook(a=[["name", "discord id", "views"], ["Ana", float(ID), 500]]),
    ):
        roster = read(content)
        assert roster.rows == [RosterRow(2, "Ana", None, "", [500], None)]
        assert "format that column as text" in problems(roster)[2]


def test_numbered_columns_are_several_posts():
    assert read("name,views 1,views 2,views 3\nAna,9k,,11k\n").rows[0].views == [9000, 11_000]


def test_an_average_with_three_decimals_is_not_taken_for_thousands():
    assert "two ways" in problems(read("name,views\nAna,812.333\nBo,640.5\n"))[2]
    assert read(workbook(a=[["name", "views"], ["Ana", 812.333]])).rows[0].views == [812]


def test_another_networks_handle_is_not_taken_for_a_discord_one():
    assert creators(read("Instagram handle,views\nana,500\n")) == [("ana", None, "", [500], None)]


def test_a_workbook_is_read_from_the_sheet_that_holds_the_roster():
    rows = [["Spring"], [], ["Creator", "Views", "Engagement"], ["Ana", 12500, 0.04], ["Bo", "=B4*2", None]]
    rows += [["Cy", "1,2 M", 0.305], ["Total", "=SUM(B4:B6)"]]
    roster = read(workbook(notes=[["Read me"]], spring=rows, formats=[("C4", "0%"), ("C6", "0.0%")]))
    assert roster.rows == [
        RosterRow(4, "Ana", None, "", [12_500], Decimal(4)),
        RosterRow(6, "Cy", None, "", [1_200_000], Decimal("30.5")),
    ]
    assert list(problems(roster)) == [5]
    assert "formula with no saved result" in problems(roster)[5]


def repacked(content, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith("sheet2.xml") else old.read(name))
    return file.getvalue()


def test_a_formula_gives_its_saved_result():
    content = workbook(a=[["name", "views"], ["Ana", "=250*2"]])
    saved = repacked(content, lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>500</v>", xml))
    assert read(saved).rows[0].views == [500]


def test_a_second_roster_in_the_workbook_is_pointed_out():
    roster = read(workbook(a=[["name", "views"], ["Ana", 500]], b=[["name", "views"], ["Bo", 600]]))
    assert [row.name for row in roster.rows] == ["Ana"]
    assert 'Send "b"' in problems(roster)[1]


def test_a_workbook_made_to_fill_memory_is_refused():
    content = workbook(a=[["name", "views"], ["Ana", 500]])
    with pytest.raises(TooLarge, match="unpacks"):
        read(repacked(content, lambda xml: xml + b" " * 11 * 2**20))
    with pytest.raises(Unreadable):
        read(repacked(content, lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no headings"),
        (b"name,followers\nAna,500\n", "one for views"),
        (b"name,views\n", "no creators"),
        (b"name,YouTube views,TikTok views\nAna,1,2\n", "Keep one"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (b"\x89PNG\r\n\x1a\n" + bytes(20), "not a spreadsheet"),
        (b"name,views\n" + b"a,1\n" * 1001, "1,000 creators"),
        (b"x" * (2 * 2**20 + 1), "2 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_roster_is_refused_with_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from('01.,;"-e+k%=@ a\t'), max_size=25).map("".join), max_size=5))
def test_no_junk_row_costs_a_good_one(junk):
    content = "name,views,engagement,discord id\n" + "".join(f"{line}\n" for line in junk) + "Zed,500,4%,\n"
    assert creators(read(content))[-1] == ("Zed", None, "", [500], 4)
