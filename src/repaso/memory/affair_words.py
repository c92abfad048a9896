"""How people speak of health, grades and money, and of whose they are. Patterns for folded English and Spanish."""

# An alternative a word; _ stands for a space.
_CONDITIONS = r"""
cancer tumou?r leuk?[ac]?emia lymphoma chemo(?:therapy)? diabet(?:es|ic[oa]?) migraines? depress(?:ion|ed) anxiety
panic_attacks? adhd autis(?:m|tic|mo|ta) dyslexi[ac] bipolar schizophreni[ac] ptsd dementia alzheimer parkinson
epilep(?:sy|tic[oa]?|sia) asthma(?:tic)? arthritis hiv covid pneumonia sclerosis eating_disorder anorexi[ac] bulimi[ac]
alcoholi(?:c[oa]?|sm|smo) addict(?:ion|ed) rehab overdose suicid\w+ burnout insomnia pregnan(?:t|cy) miscarri(?:age|ed)
ivf infertil\w+ therapy therapist psychiatrist medications? antidepressants? insulin dialysis surgery biopsy
hospitali[sz]ed heart_(?:attack|condition|disease) (?:had|has|suffered)_a_stroke blood_pressure illness disease
disability allergic (?:sick|medical|maternity)_leave (?:is|was|off|out|been|got|fell)_(?:very_|seriously_)?(?:sick|ill)
in_(?:the_)?(?:hospital|icu) diagnosed_with mental_health health_(?:problems|condition|scare) tested_positive
broke_(?:his|her|a|an|my)_(?:arm|leg|hip|wrist|ankle|back) crohn.?s? lupus hernia ulcer concussion fracture transplant
c?oeliac ocd schizo\w+ anae?mi[ac] hepatitis mri in_the_er
\w{4,}(?:itis|osis|ectomy|ectomia|algia)(?<!diagnosis)(?<!nostalgia)(?<!symbiosis) lithium prozac sertralin[ea] adderall
xanax ozempic metformin[ea]? radio(?:therapy|terapia) palliative terminally_ill kidney_(?:stones|failure)
eating_problems ulcera fractura trasplante celiac[oa] paliativos en_urgencias ansioliticos anemia linfoma
quimio(?:terapia)? migranas? depresion deprimid[oa] ansiedad ataques_de_panico tdah esquizofrenia demencia asma artritis
vih neumonia esclerosis adiccion adict[oa] insomnio embaraz(?:o|ada) aborto terapia terapeuta psiquiatra
(?:al|la|un|una)_psicolog[oa] medicacion antidepresivos? insulina dialisis cirugia biopsia infarto ictus hipertension
(?:la|lo|le|me)_(?:operan|operaron|han_operado|diagnosticaron|han_diagnosticado) operad[oa]_de enfermedad enferm[oa]
discapacidad alergic[oa] (?:esta|estoy|sigue|estara|estuvo)_(?:de_baja|ingresad[oa]) baja_(?:medica|por_\w+)
en_(?:el_hospital|la_uci) hospitalizad[oa] salud_mental problemas_de_salud se_rompio_(?:el_brazo|la_pierna|la_cadera)
"""
_SUBJECTS = (
    "exams?|finals?|midterms?|course|(?<!the_)class|year|semester|maths?|algebra|calculus|physics|chemistry|history"
)
# "Failing since New Year" and "fails every leap year" tell when something fails, not what was failed.
_WHEN = "(?:since|until|after|before|around|at|every|each)"
_ASIGNATURAS = "examen|parcial|curso|asignaturas?|mates|matematicas|fisica|quimica|historia|lengua|ingles|selectividad"
_GRADES = rf"""
(?:fail(?:ed|ing|s)?|flunk\w*)_(?!{_WHEN}_)(?:\w+_){{0,2}}(?:{_SUBJECTS})(?!_\w*[(.]\w) gpa report_card
(?:got|scored|received|earned)_(?:an?_)?(?:[a-f][+-]?|\d[\d.,/]*%?)_(?:in|on|for)_(?:\w+_){{0,2}}(?:{_SUBJECTS}|quiz)
(?:grades?|marks)_(?:in_\w+_)?(?:is|was|are|were|have|dropped|fell|slipped|of)
(?:bad|poor|low|failing|good)_(?:grades|marks) held_back_a_year repeat(?:ing|ed)?_(?:a|the)_(?:year|grade)
(?:suspend(?:io|ido|e|i)|reprob(?:o|ado|e))_(?:\w+_){{0,2}}(?:{_ASIGNATURAS}) nota_media un_\d[\d.,]*_de_media
(?:ha_suspendido|suspendio|le_han_quedado)_(?:dos|tres|cuatro|cinco|todas?)(?!_\w{{4}}) (?:malas|buenas)_notas
(?:saco|sacado|saque|tiene)_un_(?:\d[\d.,]*|suspenso|notable|sobresaliente)_en repit(?:e|io)_curso calificaciones
"""
_MONEY = r"""
salary wages income pay_(?:rise|cut) (?:a|no)_raise(?!_\w+\b(?<!of)(?<!last)(?<!this)(?<!in)) debts in_debt mortgage
(?:earns?|earning|makes?|is_paid|gets_paid)_(?:about_|only_|over_)?(?:[$€£]\d\w*|\d[\d.,]*_?(?:k|euros|dollars|a_year))
owes?_(?:\w+_){0,2}(?:[$€£]?\d\w*|money) bankrupt(?:cy)? (?:is|went)_broke savings_(?:are|of|account) credit_score
(?:student|bank|payday|a)_loans? inherit(?:ed|ance_of)_[$€£]?\d\w* behind_on_(?:\w+_)?rent (?:card|gambling|of|in)_debt
is_on_[$€£]?\d+k can(?:no|.)t_(?:afford|pay)_(?:\w+_)?rent net_worth evicted sueldo salario nomina ingresos
deudas?(?!_tecnica) endeudad[oa] hipoteca (?:gana|cobra|gano|cobro)_(?:unos_|solo_)?\d\w*
debe_(?:unos_)?(?:\d\w*|dinero) arruinad[oa] en_quiebra bancarrota ahorros prestamo heredo_\d\w* embargad[oa]
desahuci\w+
"""
# These are always somebody. The others are also words of programming, so they count only when they are somebody's.
_KIN = r"""
wife husband girlfriend boyfriend fiancee? son(?=.s\b|_(?:has|is|was|got|had|failed)) daughter mother father mom mum dad
sister brother grand(?:ma|pa|mother|father|son|daughter) aunt uncle cousin niece nephew friend colleague co-?worker
teammate boss neighbou?r roommate flatmate landlord co-?founder he she his her espos[oa] marido novi[oa] madre mama papa
herman[oa] abuel[oa] ti[oa] prim[oa] sobrin[oa] niet[oa] suegr[oa] cunad[oa] amig[oa] companer[oa] colega jef[ea]
vecin[oa] caser[oa] ella
"""
_ROLES = r"""
sons? kids? child children baby parents? partner ex manager client customer student pupil patient employee intern tenant
hij[oa]s? padres? mujer pareja bebe client[ea] alumn[oa] estudiante paciente emplead[oa] becari[oa] soci[oa]
inquilin[oa]
"""
# What software is made of. A salary column is nobody's salary.
_THINGS = r"""
columns? fields? tables? data(?:set|base)?s? models? apps? api forms? reports? research study trials? detection tracker
classifier calculator calculation module service pages? endpoint feature project export import filter bot dashboard
schema codes? tests? charity clinic ward screening booking flow script columna campo tabla datos modelo aplicacion
formulario informe estudio investigacion deteccion calculo calculadora modulo servicio pagina proyecto exportacion
filtro panel gestion simulador
"""


def _any_of(words: str) -> str:
    return "(?:" + "|".join(words.split()).replace("_", " ") + ")"


MATTERS = {"health": _any_of(_CONDITIONS), "grades": _any_of(_GRADES), "money": _any_of(_MONEY)}
ANOTHER = rf"(?:(?:my|our|a|their|mis?|sus?|nuestr[oa]|una?) (?:\w+ )?{_any_of(_ROLES)}|{_any_of(_KIN)}s?)"
ONESELF = r"(?:i|my|myself|yo|mis?|tengo|estoy|soy|tomo|gano|cobro|debo|saque|suspendi|padezco|sufro|tuve|voy)"
THING = _any_of(_THINGS)
