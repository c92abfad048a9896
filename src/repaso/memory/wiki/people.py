"""Tells people's names from those of tools, as far as code can: by a list, and by the words around them."""

import re
from collections.abc import Collection, Iterator

from repaso.words import STOP_WORDS, fold

# Common in English and Spanish. Left out are those that are also a word or a tool: Mark, Will, Ruby, Hugo, Luna.
_GIVEN = """
aaron abigail adam adrian adriana agustin ahmed aisha alan alba albert alberto alejandra alejandro alex alexander
alexandra alfonso alfredo ali alice alicia alison alvaro amanda amelia amir amit amy ana andrea andres andrew andy
angela anita ann anna anne anthony antonia antonio arjun arthur arturo ashley barbara beatriz belen ben benjamin beth
betty bob brandon brenda brian bruce bruno camila carl carla carlos carmen carol carolina caroline catalina catherine
cecilia cesar charles charlie charlotte chen chloe chris christina christine christopher claire clara claudia craig
cristian cristina cynthia dan dana dani daniel daniela danny dave david deborah debra dennis diana diane diego dmitri
dolores donald donna dorothy doug douglas dylan eduardo edward elena elisa elizabeth ellen emilia emilio emily emma
enrique eric erica erik erin ernesto esteban esther ethan eva evelyn fatima federico felipe fernanda fernando fiona
francisca francisco fred gabriel gabriela gary george gerardo gloria gonzalo greg gregory guadalupe guillermo gustavo
hannah hans harry hassan heather hector helen helena henry hiroshi ian ignacio ines inigo irene isaac isabel isabella
ivan jack jacob jaime jake james jamie jane janet jason javi javier jean jeff jeffrey jen jennifer jenny jeremy jerry
jesse jessica jesus jill jim jimena joan joana joaquin joe john jon jonathan jordi jorge jose josefa joseph josh joshua
juan juana judith judy julian julie justin karen kate katherine kathleen kathy katie keith kelly ken kenji kenneth kevin
kim kyle larry laura lauren lena leo leonardo leticia liam linda lisa liz lola lorena lorenzo lucas lucia lucy luis
luisa luke maite manolo manuel manuela marc marcela marcos marcus margaret margarita maria mariana marie marina mario
marta martha martin martina mary mateo matias matt matthew mauricio maya megan mei melissa mercedes mia michael michelle
miguel mike miriam mohamed mohammed monica muhammad nacho nadia nancy natalia natalie nathan neil nerea nicholas nick
nicolas nicole nina noah noelia nora nuria olga oliver olivia omar oscar pablo paco pamela paola patricia patrick paul
paula pedro pepe pete peter phil philip pierre pilar priya rachel rafa rafael rahul raj ramon raquel raul ravi rebecca
ricardo richard rick rita rob robert roberto rocio rodrigo roger ron ronald rosa rosario ruben ruth ryan sally salvador
sam samantha samuel sandra santiago sara sarah scott sean sebastian sergei sergio sharon silvia simon sofia sonia sophia
sophie stephanie stephen steve steven susan susana tamara ted teresa thomas tim timothy tina todd tom tomas tony tyler
valentina valeria vanessa veronica vicente victor victoria vincent walter wei wendy william ximena yolanda yuki zach zoe
"""
GIVEN_NAMES = frozenset(_GIVEN.split())
# These say, want and are asked things too.
_THINGS = """
claude codex gemini copilot cursor chatgpt git github gitlab jenkins docker google apple slack stripe sentry agent
agents user users maintainers reviewers nobody someone everyone anyone team legal security support product design ops
devops finance marketing client customer nadie alguien readme pytest mypy ruff cargo python postgres redis kafka
"""
_NO_PEOPLE = frozenset(_THINGS.split()) | STOP_WORDS
_WORD = r"[A-ZÁÉÍÓÚÑ][a-zà-ÿ]+"
_NAME = rf"(?<![\w/.@#-])({_WORD})(?![\w/@-]|\.\w)"
_AFTER = re.compile(
    rf"""(?:\b(?:Mrs?|Ms|Dra?|Prof|Sra?|Srta)\.?|\b(?:Don|Doña)
    |\b(?i:ask|asked|e-?mail|ping|cc|thanks\ to|(?:talk|speak|spoke|talked)\ (?:to|with)|check\ with|agreed\ with
      |(?:approved|reviewed|requested|suggested|decided|signed\ off)\ by|(?:approval|sign-off|permission)\ from
      |colleague|coworker|teammate|boss|friend|contractor|compañer[oa]|colega|jef[ea]|amig[oa]
      |(?:preg[uú]nta|av[ií]sa|p[ií]de|pedir|escr[ií]be|di)r?(?:le|selo)?\ a|(?:habla|consulta)r?(?:lo)?\ con
      |(?:aprobad|revisad|pedid)[oa]s?\ por|visto\ bueno\ de))\ {_NAME}""",
    re.VERBOSE,
)
_BEFORE = re.compile(
    rf"""{_NAME}(?:\ (?:said|told|asked|thinks|insists|insisted|hates|likes|dislikes|agreed|decided|approves|approved
      |signs\ off|is\ away|is\ on\ (?:leave|call)|from\ (?:accounting|finance|legal|marketing|sales|HR)
      |dijo|pidió|opina|cree|insiste|odia|decidió|aprueba|aprobó)
    |['’]s\ (?:laptop|desk|approval|sign-off|wife|husband|birthday|phone|salary))\b""",
    re.VERBOSE,
)
# After these, a handle or a name in lower case is somebody's too.
_ADDRESSED = re.compile(
    r"(?i)\b(?:ask|ping|cc|tell|(?:check|talk) (?:to|with)|(?:preg[uú]nta|av[ií]sa)(?:le)? a) "
    r"(@(?!claude|codex|copilot|\w*bot\b)[\w-]+|[^\W\d]+)(?![\w/-]|\.\w)"
)


def names_in(text: str, known: Collection[str] = ()) -> Iterator[str]:
    text = re.sub(r"\w+://\S+|\]\([^)]*\)", " ", text)
    # Neither emphasis nor a second name makes it part of a path or an identifier.
    text = re.sub(r"(?<!\w)_+([^\W_][^_\n]*)_+(?!\w)", r"\1", text)
    text = re.sub(rf"(?<![\w/.-])({_WORD})[/-]({_WORD})(?![\w/-]|\.\w)", r"\1, \2", text)
    listed = GIVEN_NAMES | {fold(part) for name in known for part in name.split() if len(part) > 2} - STOP_WORDS
    yield from (name for name in re.findall(_NAME, text) if fold(name) in listed)
    yield from (name for name in _ADDRESSED.findall(text) if name.startswith("@") or fold(name) in listed)
    for name in (*_AFTER.findall(text), *_BEFORE.findall(text)):
        if fold(name) not in _NO_PEOPLE:
            yield name
