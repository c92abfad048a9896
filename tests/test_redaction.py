import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repaso.redaction import MARKER, find_secrets, redact


def noise(length, alphabet="q7Zk2LmX9vRt4Bw"):
    return (alphabet * 20)[:length]


def hexadecimal(length):
    return noise(length, "3fa9c07be1")


TOKENS = [
    *(prefix + noise(36) for prefix in ("ghp_", "gho_", "github_pat_", "glpat-", "npm_", "hf_", "gsk_", "r8_")),
    *(prefix + noise(48) for prefix in ("sk-", "sk-ant-api03-", "sk-proj-", "xai-", "pplx-", "ntn_", "lin_api_")),
    *(prefix + noise(35) for prefix in ("AIza", "ya29.", "GOCSPX-", "sk_live_", "whsec_", "pypi-Ag", "dckr_pat_")),
    *(prefix + noise(40) for prefix in ("hvs.", "tskey-auth-", "ATATT3", "glsa_", "dp.pt.", "ops_eyJ", "xoxb-12-")),
    *(prefix + hexadecimal(32) for prefix in ("dapi", "shpat_", "key-", "SK")),
    *(prefix + hexadecimal(40) for prefix in ("sbp_", "dop_v1_")),
    "AKIA" + noise(16).upper(),
    "AGE-SECRET-KEY-1" + noise(58).upper(),
    "123456789:AA" + noise(33),
    f"SG.{noise(22)}.{noise(43)}",
    f"M{noise(23)}.{noise(6)}.{noise(27)}",
    f"eyJ{noise(20)}.eyJ{noise(30)}.{noise(43)}",
    "-----BEGIN RSA " + f"PRIVATE KEY-----\n{noise(64)}\n{noise(7)}=\n-----END RSA PRIVATE KEY-----",
    "-----BEGIN " + f"PRIVATE KEY-----\\n{noise(64)}\\n-----END PRIVATE KEY-----",
    "-----BEGIN OPENSSH " + f"PRIVATE KEY-----\n{noise(64)}\n{noise(64)}",
]
WORD = "trigo" + "42"
IN_CONTEXT = [
    ("postgres://ana:{}@db.example/shop", WORD),
    ("redis://:{}@cache:6379", "p@ss" + "word"),
    ("https://hooks.slack.com/services/{}", f"T0001/B0001/{noise(24)}"),
    ("Authorization: Basic {}", noise(18) + "=="),
    ('curl -H "authorization: Bearer {}" example.com', noise(24)),
    ("curl -s -u ana:{} example.com", WORD),
    ("mysql -u root -p{} shop", WORD),
    ("password={}&user=ana", "trigo"),
    ("DB_PASSWORD='{}'", "two words"),
    ('{{"password": "{}", "user": "ana"}}', WORD),
    ('{{\\"password\\": \\"{}\\"}}', WORD),
    ("**Password:** {}", WORD),
    ("DB_PASS={}", WORD),
    ("login --password {} --quiet", WORD),
    ("AWS_SECRET_ACCESS_KEY={}", noise(20) + "/" + noise(19)),
    ("AWS_SESSION_TOKEN={}", noise(200) * 15),
    ("client_secret: {}", noise(24)),
    ("https://example.com/?access_token={}&page=2", hexadecimal(40)),
    ("X-Api-Key: {}", hexadecimal(32)),
    ("The password is {}. Keep it.", WORD),
    ("the password is {}", "Tr0ub4dor" + "&3"),
    ('The password is "{}".', "correct horse battery"),
    ("The password is {}.", "sword" + "fish"),
    ("my passphrase is {}", "correct-horse-" + "battery-staple"),
    ("The password for the staging database is {}, I think.", WORD),
    ("I changed the password to {} today.", WORD),
    ("The token is {}", hexadecimal(40)),
    ("Our API key is {}.", hexadecimal(32)),
    ("La contraseña es {}.", WORD),
    ("La CONTRASEÑA del wifi es «{}»", "pan de centeno"),
    ("Mi clave es {}, no la pierdas.", WORD),
    ("El token de acceso es {}", noise(24)),
    ("My PIN is {}.", "4821"),
    ("El código de la alarma es {}", "1306"),
    ("My backup passphrase: {}", "otter violin gravel cobalt"),
    ("Mi frase semilla es {}.", " ".join(["ripple orbit canvas"] * 4)),
    ("Recovery codes: {} and no more", "ebb63-31148, 19741-6dbb4"),
    ("The TOTP seed is {}", noise(32, "QIKVC2CN3FQ")),
    ("Cookie: {}", f"theme=dark; sid={noise(24)}"),
    ("https://example.com/f?sv=1&sig={}&se=2", noise(24)),
    ("sshpass -p {} ssh web1", WORD),
    ("Paga con la {}, por favor.", "4832 7382 " + "8353 6036"),
    ("Send it to {}.", "ES57 8253 9202 " + "9674 7456 7968"),
    ("usa {} como contraseña", "Trigo#" + "4821"),
    ("<password>{}</password>", WORD),
    ("<apiKey>{}</apiKey>", noise(30)),
    ("wifi pass is {}", "Trigo#" + "4821"),
    ("Me cambiaron la contraseña. Ahora es {}", "Trigo#" + "4821"),
    ("I keep typing {} which is surely the password", "pan-de-" + "Centeno77"),
    ("I type {} which is the password and it is refused", "pan-de-" + "Centeno77"),
    ('"{}" is my wifi password for now.', "centeno" + "77"),
    ("{} es la contraseña del router", "centeno" + "77"),
    ("auth with {} please", noise(30)),
    ("Rotate the key, the old one was {}.", noise(30)),
]
HARMLESS = [
    f"Reverted in {hexadecimal(40)}, see sha256:{hexadecimal(64)}.",
    "The cache key is 3fa9c07b-e13f-4a9c-87be-13fa9c07be13.",
    f"key: {hexadecimal(40)}",
    "The key is in the vault. The token is stored in 1Password.",
    "La contraseña está en el gestor. La clave es practicar.",
    "The password is in 1Password.",
    "The password is wrong. The password is required. The password was reset. La contraseña es incorrecta.",
    "The password is case-sensitive. The password is expired.",
    "Password: see the vault",
    "scrypt64 is the password hasher, and input2field is the password box.",
    "password=$DB_PASSWORD token=${TOKEN} secret: {{ vault_secret }} api_key=<your-key>",
    "postgres://ana:$PGPASSWORD@db/shop and https://example.com:8080/a@b and ssh://git@example.com/a",
    "Authorization: Bearer $TOKEN",
    "password = os.environ['DB_PASSWORD']; token = response.access_token; password: str",
    "The password is `DB_PASSWORD`, and the key is ~/.ssh/id_ed25519.",
    "private_key: /etc/ssl/private/shop2026.pem PWD=/home/ana2/shop",
    "max_tokens=16000, token: 128000, PASS: TestLogin2 (0.01s)",
    "Use sk-learn-compatible-estimators on task-1234567890abcdefghijklmnop.",
    "Use the test card 4242 4242 4242 4242.",
    "Order 4832738283536036 has the ports 3000 4000 5000 6000.",
    "The pin is 3.12. Connect the LED to PIN 104. The seed phrase is kept offline somewhere safe.",
    f"The token parser is ParseJwtTokenV2FromHeader, and the key belongs to cus_{noise(24)}.",
    "Send the password to ana2@example.com, as ticket OPS-1432 and issue#4821 say.",
    "A file that starts with -----BEGIN PUBLIC KEY----- is fine.",
]


@pytest.mark.parametrize("token", TOKENS)
@pytest.mark.parametrize("sentence", ["Try {}, please.", "Señora, usa `{}` ahora.", '"a":"b\\n{}"'])
def test_a_token_is_known_by_its_shape(sentence, token):
    assert redact(sentence.format(token)) == sentence.format(MARKER)


@pytest.mark.parametrize(("sentence", "secret"), IN_CONTEXT)
def test_any_other_secret_is_known_by_what_leads_up_to_it(sentence, secret):
    assert find_secrets(sentence.format(secret)) == [secret]
    assert redact(sentence.format(secret)) == sentence.format(MARKER)


@pytest.mark.parametrize("text", HARMLESS)
def test_what_only_looks_like_a_secret_or_says_where_one_is_stays(text):
    assert find_secrets(text) == []


PIECES = [
    "password",
    "token",
    "key",
    " is ",
    "=",
    ": ",
    '"',
    "'",
    "://",
    "a:",
    "@h",
    " ",
    "\n",
    "ñ",
    "\\",
    MARKER,
    WORD,
]


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from([*PIECES, TOKENS[0], noise(24)])).map("".join))
def test_redacted_text_holds_no_secret_and_stays_as_it_is(text):
    once = redact(text)
    assert find_secrets(once) == [] and redact(once) == once
    assert (once == text) == (find_secrets(text) == [])
