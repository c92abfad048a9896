"""Finds what is personal in a text that is bound for a project's files, which count as public."""

import ipaddress
import re
from collections.abc import Collection, Iterator
from enum import StrEnum
from pathlib import Path

from repaso.memory.wiki.people import names_in
from repaso.words import fold


class Kind(StrEnum):
    EMAIL = "email"
    ADDRESS = "private address"
    HOME = "home path"
    PHONE = "phone"
    MONEY = "money"
    NAME = "name"
    MATTER = "personal matter"


_EMAIL = re.compile(r"(?<![\w.+-])(?!git@)[\w.+-]+@(?!\dx\.)(?:[\w-]+\.)+(?!(?:md|js|ts|service)\b)[a-z]{2,}\b")
_IP = re.compile(
    r"(?<![\w.=])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)|(?<==)(?<!==)(?:\d{1,3}\.){3}\d{1,3}|\bf[cde][\da-f]{2}:[\da-f:]{2,}"
)
_PRIVATE = tuple(
    map(
        ipaddress.ip_network,
        ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "169.254.0.0/16", "fc00::/7", "fe80::/10"),
    )
)
# A tool's settings are at `~/.tool` for everyone. Where someone keeps their work or their keys is their own affair.
_HOME = re.compile(
    r"""(?:(?<![\w.-])(?:/var|/mnt/[a-z])?/(?:home|users)/|\b[a-z]:[\\/]+users[\\/]+)(?!shared\b|runner\b|linuxbrew\b)\w[\w.-]*
    | (?<![\w./-])/root/[\w.-]+
    | (?:(?<![\w/])~|\$home|\$\{home\}|%userprofile%)[/\\]
      (?:\.(?:ssh|aws|gnupg|netrc|secrets?|keys?|tokens?|pass\w*)\b|(?!library\b|appdata\b|go\b|bin\b)\w[\w.-]*)""",
    re.VERBOSE,
)
_ROUTE = re.compile(r"(?<![\w.:-])/users/(?:\d|me\b|id\b|new\b|login|profile|search)|/home/(?:index|page)\b")
_PHONE = re.compile(
    r"""(?<![\w.+])\+\d{1,3}(?:[ .-]?\(?\d\)?){8,12}(?!\d) | (?<![\w.-])\(?\d{3}\)?[ .-]\d{3}[.-]\d{4}\b(?!\.\d)
    | \b(?:phone|mobile|cell|call|ring|whatsapp|tel|telefono|movil|celular|llama\w*)\b[^\d\n]{0,20}\d(?:[ -]?\d){8,}""",
    re.VERBOSE,
)
_CURRENCY = r"(?:usd|eur|gbp|mxn|ars|cop|clp|chf|jpy|cad|aud|brl|inr)"
_MONEY = re.compile(
    rf"""(?:[$€£¥₹₩₽₺₪₱₴฿]|\b{_CURRENCY})\ ?\d[\d.,]*
    | \b(?:\d[\d.,]*\ ?[km]?|hundred|thousand|million|mil|millones\ de|\w*cient[oa]s|cien)\ ?
      (?:[€£₹₩₽₺₪₱₴฿]|\$(?![\w({{])
        |(?:{_CURRENCY}|dollars?|euros?|pounds|bucks|grand|rupees|yen|kr|kronor|zl|reais|pesos|dolares|libras|pavos)\b)
    | \b(?:costs?|pays?|paid|earns?|charges?|budget|salary|rent|cuesta|cobra|pagamos|presupuesto)
      (?:\ (?:is|of|us|me|about|es|de|unos))*\ \d[\d.,]*k?
      \ (?:an?|per|al|por)\ (?:hour|day|month|year|hora|dia|mes|ano)\b
    | \b[a-z]{{2}}\d\d(?:\ \d{{4}}){{4,}} | \b(?:es|de|gb|fr)\d{{20,22}}\b""",
    re.VERBOSE,
)
# A shop has orders and a clinic has patients, so most words count only where they are somebody's.
_OWNED = """
wife husband partner girlfriend boyfriend fiancee? ex sons? daughters? kids? child children baby mother father mom mum
dad parents sisters? brothers? grand(?:ma|pa|mother|father) family boss manager landlord doctor dentist lawyer health
illness back surgery diagnosis treatment birthday wedding holidays? vacation religion church visa passport salary wages?
pay raise rent debts? loans? savings taxes income bank address flat apartment house esposa esposo mujer marido pareja
novi[oa] hij[oa]s? bebe madre padres? mama papa herman[oa]s? abuel[oa]s? familia jef[ea] casero medic[oa] doctora?
dentista abogad[oa] salud enfermedad operacion tratamiento cumpleanos boda vacaciones iglesia visado pasaporte sueldo
salario nomina alquiler deudas? prestamo ahorros ingresos banco casa piso domicilio
"""
_ALWAYS = """
cancer chemo(?:therapy)? diabet(?:es|ic[oa]?) migraines? depress(?:ion|ed) anxiety adhd autis(?:m|tic|mo|ta) dyslexi[ac]
burnout insomnia pregnan(?:t|cy) miscarriage therap(?:y|ist) psychiatrist medication antidepressants? hospitali[sz]ed
divorced? funeral mortgage bankrupt(?:cy)? quimio(?:terapia)? migranas? depresion deprimid[oa] ansiedad tdah insomnio
embaraz(?:o|ada) terapia terapeuta psiquiatra psicolog[oa] medicacion divorci(?:o|ad[oa]) hipoteca covid newborn
"""
_MATTER = re.compile(
    rf"""\b(?:(?:my|his|her|mis?|(?:owner|maintainer|author|developer)['’]s)\ (?:{"|".join(_OWNED.split())})
    | su\ (?:esposa|esposo|mujer|marido|novi[oa]|hija|herman[oa]\ mayor|sueldo|salud|enfermedad|jef[ea])
    | {"|".join(_ALWAYS.split())}
    | (?:sick|medical|maternity|paternity|parental)\ leave | (?:off|out|is|am|was|i['’]m)\ (?:sick|ill)
    | (?:in|at\ the|to\ the)\ hospital | (?:doctor|dentist|medical)(?:['’]s)?\ appointment | diagnosed\ with\ (?!`)
    | (?:has|have|having|after|for)\ surgery | on\ (?:vacation|holiday) | laid\ off | job\ (?:interview|hunting)
    | i(?:['’]m|\ am|\ was|\ got)\ (?:(?:getting|being)\ )?(?:fired|quitting|resigning|retiring)
    | me\ (?:despiden|jubilo)
    | (?:esta|estoy|estara|estare)\ (?:de\ baja|enferm[oa]) | baja\ (?:medica|por\ [mp]aternidad) | de\ vacaciones
    | en\ el\ hospital | cita\ (?:medica|con\ el\ (?:medico|dentista)) | entrevista\ de\ trabajo
    | (?:my|his|her|home)\ (?:home\ )?address\ is | (?:i|he|she)\ lives?\ (?:at|in|on) | vivo\ en
    | \d{{1,5}}[a-z]?\ (?:[a-z]+\ ){{1,2}}(?:street|avenue|ave|road|boulevard|blvd|terrace)
    | (?:calle|avenida|avda\.?|plaza|paseo|rua)\ (?:[a-z]+,?\ ){{1,4}}\d{{1,4}}
    | \d{{3}}-\d\d-\d{{4}} | (?:dni|nie)\ [xyz]?\d{{7,8}}[a-z])(?![\w/-]|\.\w)""",
    re.VERBOSE,
)
_CODE = re.compile(r"(?s)```.*?```|`[^`\n]+`")


def personal_in(text: str, people: Collection[str] = ()) -> list[tuple[Kind, str]]:
    """Each finding, in lower case unless it is a name. `people` are names that are known to be somebody's."""
    return list(dict.fromkeys(_findings(text, people)))


def _findings(text: str, people: Collection[str]) -> Iterator[tuple[Kind, str]]:
    plain, prose = fold(text), _CODE.sub(_remarks, text)
    yield from ((Kind.EMAIL, found) for found in _EMAIL.findall(plain))
    yield from ((Kind.ADDRESS, found) for found in _IP.findall(plain) if _is_private(found))
    yield from ((Kind.HOME, found) for found in _HOME.findall(_without_routes(text, people)))
    if len(home := str(Path.home())) > 1 and re.search(rf"(?<![\w.]){re.escape(home)}\b", text):
        yield Kind.HOME, home
    yield from ((Kind.PHONE, found) for found in _PHONE.findall(plain))
    # In code, $1 is an argument.
    amounts = _MONEY.findall(_CODE.sub(lambda code: re.sub(r"\$\d\b", "", code[0]), plain))
    yield from ((Kind.MONEY, found.rstrip(".,")) for found in amounts)
    yield from ((Kind.MATTER, found) for found in _MATTER.findall(fold(prose)))
    yield from ((Kind.NAME, name) for name in names_in(prose, people))


def _without_routes(text: str, people: Collection[str]) -> str:
    """Folded. A Mac's homes are under /Users, so /users/… is a web route unless it names someone who is known."""
    logins = {fold(Path.home().name), *fold(" ".join(people)).split()}
    rest = re.sub(
        r"(?<![\w.:-])/users/(\w+(?:[.-]\w+)*)", lambda path: path[0] if fold(path[1]) in logins else " ", text
    )
    return _ROUTE.sub(" ", fold(rest))


def _remarks(code: re.Match[str]) -> str:
    """The comments in code are prose."""
    return "\n".join(("`code`", *re.findall(r"(?:^|(?<=[\s`]))(?:#|//) ([^`\n]*)", code[0])))


def _is_private(address: str) -> bool:
    try:
        return any(ipaddress.ip_address(address) in network for network in _PRIVATE)
    except ValueError:
        return False
