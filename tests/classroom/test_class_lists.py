import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from referee.classroom.reading import ListChoices, read_class_list
from referee.inputs.errors import InputError

FIRST_LAST, LAST_FIRST = ["Zoé Martin", "Li Wei"], ["Martin Zoé", "Wei Li"]
EXPORTS = {
    "Moodle participants": (
        '"First name","Last name","Email address",Groups\nZoé,Martin,z@x.fr,A\nLi,Wei,l@x.fr,A',
        FIRST_LAST,
    ),
    "Moodle gradebook": (
        "Prénom,Nom de famille,Numéro d’identification,Adresse de courriel,Total du cours (Brut)\n"
        "Zoé,Martin,,z@x.fr,-\nLi,Wei,,l@x.fr,-",
        FIRST_LAST,
    ),
    "Canvas": (
        "Student,ID,SIS User ID,Section,Lab (7)\n,,,,Manual Posting\n    Points Possible,,,,20\n"
        '"Martin, Zoé",1,U1,S,\n"Wei, Li",2,U2,S,\n"Student, Test",3,,S,',
        ["Martin, Zoé", "Wei, Li"],
    ),
    "Blackboard": (
        "Last Name\tFirst Name\tUsername\tStudent ID\nMartin\tZoé\tzm\t1001\nWei\tLi\tlw\t1002\n"
        "Roy_PreviewUser\tAl\tar_previewuser\t",
        LAST_FIRST,
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
        "#1001,#zm,Martin,Zoé,#\n#1002,#lw,Wei,Li,#\n#9,#demo,Student,ZZDemo,#",
        LAST_FIRST,
    ),
    "Brightspace without names": ("Username,Lab Points Grade,End-of-Line Indicator\n#zm,,#", ["#zm"]),
    "Google Classroom": (
        "Last Name,First Name,Email Address,Lab\nDate,,,3 May\nPoints,,,100\nClass average,,,80\n"
        "Martin,Zoé,z@x.fr,70\nWei,Li,l@x.fr,90",
        LAST_FIRST,
    ),
    "GitHub Classroom": (
        'identifier,github_username,github_id,name\n"Martin, Zoé",zm,1,Turnip\n"Wei, Li",,,',
        ["Martin, Zoé", "Wei, Li"],
    ),
    "Moodle, anonymous": (
        "Identifier,Status,Grade\nParticipant 7,Submitted for grading,\nParticipant 9,No submission,",
        ["Participant 7", "Participant 9"],
    ),
    "Moodle in German, anonymous": (
        "ID,Status,Bewertung,Bestwertung,Bewertung kann geändert werden\nTeilnehmer/in7,Keine Abgabe,,20,Ja",
        ["Teilnehmer/in7"],
    ),
    "Canvas's groups": (
        "name,canvas_user_id,user_id,login_id,sections,group_name\nZoé Martin,1,,zm,S,A\nLi Wei,2,,lw,S,A",
        FIRST_LAST,
    ),
    "SIECLE": ("ELENOM;ELEPRE;ELESEXE;ELENOET;DIVCOD\nMartin;Zoé;F;1201;T1\nWei;Li;M;1202;T1", LAST_FIRST),
    "rows of dashes": (
        "First name,Last name,ID number,Grade\n,,-,-\n---,---,---,---\nZoé,Martin,-,1\nLi,Wei,-,2\n—,,n/a,",
        FIRST_LAST,
    ),
    "Teams": (
        "Full Name,First Name,Last Name,Email Address\nZoé Martin,Zoé,Martin,z@x.fr\nLi Wei,Li,Wei,l@x.fr",
        FIRST_LAST,
    ),
    "Gradescope": (
        "Name,SID,Email,Role\nAl,,a@x.fr,Instructor\nZoé Martin,11,z@x.fr,Student\nLi Wei,,l@x.fr,Student",
        FIRST_LAST,
    ),
    "Pronote": (
        "Liste des élèves\nÉlèves;Né(e) le\nMartin Zoé;01/02/2010\nWei Li;\nMoyenne de la classe;\n2 élèves;",
        LAST_FIRST,
    ),
    "EcoleDirecte": ("Nom, Prénom;Classe\nMartin Zoé;T1\nWei Li;T1\nÉdité le 03/05/2027;", LAST_FIRST),
    "Apogée": (
        "XX-APO_TITRES-XX\napoC_annee\t2026\nXX-APO_VALEURS-XX\napoL_a01_code\tapoL_a02_nom\tapoL_a03_prenom\n"
        "Numéro\tNom\tPrénom\n22001\tMartin\tZoé\n22002\tWei\tLi",
        LAST_FIRST,
    ),
    "Apogée, with its block of columns": (
        "XX-APO_COLONNES-XX\napoL_a01_code\tCode\tEtudiant\tNuméro\napoL_a02_nom\t\t\tNom\n"
        + "apoL_c0001\tJEU1\t1\tNote\n" * 50
        + "XX-APO_VALEURS-XX\napoL_a01_code\tapoL_a02_nom\tapoL_a03_prenom\tapoL_c0001\n"
        "22001\tMartin\tZoé\t\n22002\tWei\tLi\t",
        LAST_FIRST,
    ),
    "Apogée's tables": ("COD_ETU;LIB_NOM_PAT_IND;LIB_PR1_IND\n2201;Martin;Zoé\n2202;Wei;Li", LAST_FIRST),
    "German": ("Name:;Frau Roth\nNr.;Name;Vorname\n1;Martin;Zoé\n2;Wei;Li\n3;;\nGesamt;2;", LAST_FIRST),
    "Spanish": ("Nº;Apellido(s);Nombre\n1;Martin;Zoé\n2;Wei;Li", LAST_FIRST),
    "Spanish, joined": ("#;Apellidos y nombre\n1;Martin Zoé\n2;Wei Li", LAST_FIRST),
    "numbers under Student": ("Student,Name\n2201,Zoé Martin\n2202,Li Wei", FIRST_LAST),
    "no headings": ("# mine\nZoé Martin,red\nLi Wei,blue", FIRST_LAST),
    "no headings, row numbers": ("Classe T1\n1;Martin;Zoé\n2;Wei;Li", LAST_FIRST),
    "no headings, emails": ("z@x.fr,Zoé Martin\nl@x.fr,Li Wei", FIRST_LAST),
    "teams": ("Team,Members\nTeam 1,Zoé\nTeam 2,Li", ["Team 1", "Team 2"]),
    "a row in two sections": ("Name,ID,Section\nLi Wei,2201,A\nLi Wei,2201,B", ["Li Wei"]),
}


def read(text=None, file="class.csv", **choices):
    if text is not None:
        Path(file).write_text(text, encoding="utf-8")
    return read_class_list(Path(file), ListChoices(**choices))


def names(*words, **choices):
    return [student.name for student in read(*words, **choices).students]


def workbook(**sheets):
    with xlsxwriter.Workbook("class.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items():
                sheet.write_row(*number if isinstance(number, tuple) else (number, 0), row)


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_gives_its_students_and_nobody_else(export):
    text, wanted = EXPORTS[export]
    assert names(text) == wanted


def test_it_says_what_it_used_and_left_out():
    assert read(EXPORTS["Canvas"][0]).notices == [
        "class.csv: 2 students in rows 4-5, with the headings in row 1.",
        'The names are from "Student". Students are told apart by "SIS User ID", "ID".',
        "Left out row 2: it has no name.",
        'Left out row 3: "Points Possible" is no student.',
        'Left out row 6: "Student, Test" is no student.',
    ]


def test_flags_settle_what_it_cannot_tell():
    with pytest.raises(InputError, match=r'among "Tunnus", "Nimi".*--name-column'):
        read("Tunnus;Nimi\n2201;Li Wei\n2202;Total\n")
    assert names(name_columns=["nimi"]) == ["Li Wei"]
    assert names(name_columns=["B", "1"], heading_row=1, rows="3-") == ["Total 2202"]
    assert names("Name\nLi\n", heading_row=0) == ["Name", "Li"]
    with pytest.raises(InputError, match="comes twice"):
        read("N°;Nom;Classe\n1;Li;A\n2;Li;B\n")
    assert [own.ids for own in read(id_columns=["Classe"]).students] == [{"Classe": "A"}, {"Classe": "B"}]


def test_a_quote_that_is_left_open_hides_no_student():
    with pytest.raises(InputError, match=r"line 2: a quote .* never closed"):
        read('Name,Comment\nAl Roy,"good\nBo Po,\n')


def test_a_team_comes_before_a_group_unless_a_flag_says_otherwise():
    assert [own.group for own in read("Nom;Groupe;Équipe\nLi;TD1;Red\nAl;TD1;\n").students] == ["Red", ""]
    assert [own.group for own in read(group_column="groupe").students] == ["TD1", "TD1"]


def test_a_workbook_keeps_its_numbers_and_its_sheet_is_not_guessed():
    rows = {1: ["Class list"], 3: ["Matricule", "Nom"], 4: [22001234, "Zoé"]}
    workbook(Notes={0: ["Read me"]}, A=rows, B=rows)
    with pytest.raises(InputError, match=r'"A", "B"; choose one with --sheet'):
        read(file="class.xlsx")
    found = read(file="class.xlsx", sheet="b")
    assert found.students[0].columns == {"Matricule": "22001234", "Nom": "Zoé"}
    assert "in row 5" in found.notices[0]


def test_an_open_document_sheet_is_read():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ("Nom", "Zoé"))
    with zipfile.ZipFile("class.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr(
            "content.xml", f'<office:body><table:table table:name="A">{rows}</table:table></office:body>'
        )
    assert names(file="class.ods") == ["Zoé"]


def test_a_huge_or_damaged_workbook_is_refused():
    workbook(A={0: ["Name"], (3000, 900): ["far"]})
    with pytest.raises(InputError, match="too large"):
        read(file="class.xlsx")
    Path("class.xlsx").write_bytes(Path("class.xlsx").read_bytes()[:900])
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read(file="class.xlsx")
