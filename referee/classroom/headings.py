"""What the headings of a class list mean, and which rows are no students, in the words that schools use."""

import re
from enum import StrEnum, auto
from functools import lru_cache

from referee.inputs.platforms import MOODLE, platforms
from referee.inputs.values import fold


class Meaning(StrEnum):
    """What a column holds."""

    FIRST_NAME = auto()
    LAST_NAME = auto()
    SECOND_LAST_NAME = auto()
    NAME = auto()
    """A whole name, or the part that the other columns lack, as in `Name;Vorname` and `Nombre;Apellidos`."""
    FULL_NAME = auto()
    TEAM = auto()
    GROUP = auto()
    NUMBER = auto()
    CANVAS_NUMBER = auto()
    """The number that Canvas puts in the names of a student's files."""
    EMAIL = auto()
    LOGIN = auto()
    ROW_NUMBER = auto()
    """A student's number, or only the number of the row. The cells show which."""
    ROLE = auto()
    MAXIMUM = auto()
    """The highest mark that the platform takes."""
    OTHER = auto()
    """Something else that shows a row to be the headings."""


NAMES = (
    Meaning.FIRST_NAME,
    Meaning.LAST_NAME,
    Meaning.SECOND_LAST_NAME,
    Meaning.NAME,
    Meaning.FULL_NAME,
    Meaning.TEAM,
)
IDENTIFIERS = (Meaning.NUMBER, Meaning.CANVAS_NUMBER, Meaning.EMAIL, Meaning.LOGIN)

# The patterns are matched against `letters_of` a cell. Compiling them here would slow every run's start.
_STUDENT = (
    "(student|pupil|learner|participant|participante|entrant|candidate?|eleve|etudiante?|apprenante?"
    "|stagiaire|schuler|schueler|studierende[rn]?|teilnehmer|alumn[oa]|estudiante|alun[oa]|studente)"
    "(s|e|es|in|innen|a|as)?"
)
_OF = f"((de|del|dela|du|des|der|do)?{_STUDENT})?"
_FIRST = (
    "(first|given|fore)names?|first|prenoms?(usuel|1)?|vornamen?|rufname|voornaam|imie|fornamn|nombredepila"
)
_LAST = (
    "(last|family|sur)names?|last|noms?(defamille|dusage|usuel|patronymique|denaissance)?|nachname"
    "|familienname|apellidos?|primerapellido|apellido(1|paterno)|cognome|achternaam|sobrenome|apelido"
    "|nazwisko|efternamn"
)
_PART = f"({_FIRST}|{_LAST}|name|nombres?|nome)"
_NUMBER = "(id|number|num|numero|no|nr|n|nummer|code|codigo)"
_PATTERNS = {
    Meaning.FIRST_NAME: f"({_STUDENT})?({_FIRST}){_OF}",
    Meaning.LAST_NAME: f"({_STUDENT})?({_LAST}){_OF}",
    Meaning.SECOND_LAST_NAME: "segundoapellido|apellido(2|materno)",
    Meaning.NAME: "names?|nombres?|nome|naam|namn|navn",
    Meaning.FULL_NAME: (
        f"{_STUDENT}|({_STUDENT})?(full|display|sortable|legal)?names?{_OF}|(nombre|nome){_OF}"
        f"|({_STUDENT})?(name)?{_PART}(and|et|und|y|e)?{_PART}{_OF}|nomcomplet{_OF}|(nombre|nome)completo"
        "|vollstandigername|vorundnachname|anzeigename|volledigenaam|identite|姓名|氏名|фио"
    ),
    Meaning.TEAM: "teams?(name)?|equipes?|nomdelequipe|equipo|binome",
    Meaning.GROUP: "groups?(name)?|groupes?|nomdugroupe|gruppen?|grupos?",
    Meaning.EMAIL: (
        f"({_STUDENT}|school|primary|adresse(de)?|direccion(de)?|indirizzo)?"
        f"(e?mail|courriel|mel|correo(electronico)?)(address|adresse|adres|id|institutionnel)?{_OF}"
    ),
    Meaning.NUMBER: (
        f"id|{_STUDENT}{_NUMBER}+|{_NUMBER}(d|de)?{_STUDENT}|idnumber|idnummer|numerod(e?)identification"
        "|numerodeid|(sis|canvas|github|user|sisuser)id|sid|uid|matricule|matricula"
        "|matricola|matrikel(nummer|nr)?|matrnr|(n|code|numero)?(ine|nip|apogee)|identifiantnational|dni|nia|nie|niu|nif"
    ),
    Meaning.LOGIN: (
        "(github)?(username|login)|(sis)?login(id)?|netid|identifier|identifiant|nomdutilisateur"
        "|benutzername|anmeldename|kennung|(nombrede)?usuario|identificador|identificativo|userprincipalname"
    ),
    Meaning.ROW_NUMBER: f"{_NUMBER}|row|line|ligne|rang|index|lfdnr|sno|srno|ordre|orden",
    Meaning.ROLE: "roles?|rollen?|rol",
    Meaning.OTHER: (
        "class|classe|klasse|clase|sections?|grade|note|nota|score|mark"
        "|curso|course|(datede)?naissance|neele|dateofbirth|geburtsdatum|sexe|gender|statu[st]|division"
    ),
}
_LONGEST_HEADING = 80

_TEST_STUDENT = (
    f"(test|demo|zzdemo)(zz)?{_STUDENT}|(zz)?{_STUDENT}(test|demo|zzdemo|deprueba)|.*previewuser.*"
)
_NO_STUDENT = (
    r"points?(possibles?)?|max(imum)?points|maximum|minimum|date|bareme|coefficient|puntosposibles"
    r"|moglichepunkte|((class|overall|group|grand|sub)?(average|total)s?|totaux|mean|median|count|effectif"
    r"|moyennes?|moy(?=d)|summe|gesamt|anzahl|(klassen)?durchschnitt|mittelwert|promedio|mediadelaclase)"
    rf"(dela|du|de|des|d|of)?(classe|groupe|generale?|clase)?(\d*{_STUDENT}\d*|\d*)"
    rf"|(\d+|(nombre|nb|number|numero)(d|de|of)){_STUDENT}\d*"
    rf"|{_TEST_STUDENT}|xxapo.*"
)
_STAFF = (
    "(nonediting|editing)?teacher|instructor|ta|teachingassistant|grader|reader|manager|observer|designer"
    "|owner|enseignante?(nonediteur)?|professeure?|trainer(in)?|dozent(in)?|lehrer(in)?|profesora?"
)
_TITLE = re.compile(
    r"\b(class|classe|liste?|lista|roster|course|cours|curso|kurs|klasse|klassenliste|teilnehmerliste)\b"
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


@lru_cache(maxsize=1 << 16)
def words_of(text: str) -> tuple[str, ...]:
    """The words without their case and accents. Moodle drops an apostrophe from a file's name."""
    return tuple(re.findall(r"[^\W_]+", re.sub("['’`]", "", fold(text))))


def letters_of(text: str) -> str:
    return "".join(words_of(text))


@lru_cache(maxsize=256)
def meanings_of(headings: tuple[str, ...]) -> tuple[Meaning | None, ...]:
    """What each of a row of headings means. Where the row is a platform's, that platform's meanings win."""
    present, own = set(map(letters_of, headings)), dict[str, Meaning]()
    for platform in platforms().values():
        if any(present.issuperset(map(letters_of, signs)) for signs in platform.recognised_by):
            own |= {
                letters_of(name): Meaning(key) for key, names in platform.headings.items() for name in names
            }
    return tuple(own.get(letters_of(heading)) or _usual_meaning(heading) for heading in headings)


@lru_cache(maxsize=4096)
def _usual_meaning(heading: str) -> Meaning | None:
    """A remark in brackets is ignored, as in `Prénom(s)`."""
    if heading == "#":
        return Meaning.ROW_NUMBER
    if len(heading) > _LONGEST_HEADING:
        return None
    key = letters_of(re.sub(r"\(.*?\)|\[.*?\]", "", heading).replace("#", " number").replace("º", ""))
    return next((meaning for meaning, pattern in _PATTERNS.items() if re.fullmatch(pattern, key)), None)


def is_no_student(text: str) -> bool:
    """Whether this is a total, a scale, or the test student that a platform adds."""
    return len(text) <= _LONGEST_HEADING and bool(re.fullmatch(_NO_STUDENT, letters_of(text)))


def is_test_student(name: str) -> bool:
    """Whether it is the account with which a teacher tries a platform as a student."""
    return bool(re.fullmatch(_TEST_STUDENT, letters_of(name)))


def is_blank(cell: str) -> bool:
    """Whether it is empty, or only a filler such as `-` or `n/a`."""
    return not any(map(str.isalnum, cell)) or cell.casefold() == "n/a"


def is_anonymous(name: str) -> bool:
    """Whether it is Moodle's word for a student whose name is hidden."""
    return letters_of(name) in map(letters_of, platforms()[MOODLE].anonymous)


def moodle_number(cell: str) -> str:
    """The number in a grading worksheet's `Participant 12`, or else nothing."""
    found = re.fullmatch(r"(\D+)(\d+)", cell)
    return found[2] if found and is_anonymous(found[1]) else ""


def is_staff(role: str) -> bool:
    return bool(re.fullmatch(_STAFF, letters_of(role)))


def is_title(text: str) -> bool:
    return text.endswith(":") or bool(_TITLE.search(fold(text)))


def is_email(text: str) -> bool:
    return bool(_EMAIL.fullmatch(text))
