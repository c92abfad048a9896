"""Made-up secrets, the sentences that people put them in, and harmless text that looks like them.

Values are drawn from a seeded generator in each vendor's published shape, so this file holds no key of any kind.
"""

import base64
import json
import random
import string
import uuid

_random = random.Random(7)
ALNUM, HEX, DIGITS = string.ascii_letters + string.digits, "0123456789abcdef", string.digits
UPPER, URL_SAFE, BASE64 = string.ascii_uppercase + string.digits, ALNUM + "-_", ALNUM + "+/"


def some(length, alphabet=ALNUM):
    return "".join(_random.choices(alphabet, k=length))


def encoded(value):
    return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")


def password():
    word = _random.choice(["Tortuga", "maple", "Cielo", "Winter", "lince", "Harbor"])
    return word + _random.choice("!#$%_-") + some(4, DIGITS) + _random.choice(["", "x", "Qz"])


def card():
    digits = "4" + some(14, DIGITS)
    total = sum(sum(divmod(int(digit) * (2 - at % 2), 10)) for at, digit in enumerate(reversed(digits)))
    digits += str(-total % 10)
    return " ".join(digits[at : at + 4] for at in range(0, 16, 4))


def iban():
    account = some(20, DIGITS)
    number = f"ES{98 - int(account + '142800') % 97:02}{account}"
    return " ".join(number[at : at + 4] for at in range(0, 24, 4))


def armoured(kind):
    return "\n".join([f"-----BEGIN {kind}-----", *(some(64, BASE64) for _ in range(4)), f"-----END {kind}-----"])


def an_id():
    return str(uuid.UUID(some(32, HEX), version=4))


# Known by their shape, so the sentence gives no hint.
SHAPED = {
    "Anthropic key": lambda: f"sk-ant-api03-{some(93, URL_SAFE)}AA",
    "OpenAI project key": lambda: f"sk-proj-{some(120, URL_SAFE)}",
    "OpenAI older key": lambda: f"sk-{some(48)}",
    "OpenRouter key": lambda: f"sk-or-v1-{some(64, HEX)}",
    "Groq key": lambda: f"gsk_{some(52)}",
    "xAI key": lambda: f"xai-{some(80)}",
    "Hugging Face token": lambda: f"hf_{some(34, string.ascii_letters)}",
    "Replicate token": lambda: f"r8_{some(37)}",
    "GitHub token": lambda: f"ghp_{some(36)}",
    "GitHub fine-grained token": lambda: f"github_pat_{some(22)}_{some(59)}",
    "GitLab token": lambda: f"glpat-{some(20, URL_SAFE)}",
    "AWS access key id": lambda: f"AKIA{some(16, string.ascii_uppercase + '234567')}",
    "Google API key": lambda: f"AIza{some(35, URL_SAFE)}",
    "Google OAuth token": lambda: f"ya29.{some(120, URL_SAFE)}",
    "Google client secret": lambda: f"GOCSPX-{some(28, URL_SAFE)}",
    "Slack token": lambda: f"xoxb-{some(12, DIGITS)}-{some(13, DIGITS)}-{some(24)}",
    "Stripe key": lambda: f"sk_live_{some(32)}",
    "Stripe webhook secret": lambda: f"whsec_{some(32)}",
    "SendGrid key": lambda: f"SG.{some(22, URL_SAFE)}.{some(43, URL_SAFE)}",
    "Twilio key": lambda: f"SK{some(32, HEX)}",
    "npm token": lambda: f"npm_{some(36)}",
    "PyPI token": lambda: f"pypi-AgEIcHlwaS5vcmc{some(90, URL_SAFE)}",
    "Docker token": lambda: f"dckr_pat_{some(27, URL_SAFE)}",
    "DigitalOcean token": lambda: f"dop_v1_{some(64, HEX)}",
    "Shopify token": lambda: f"shpat_{some(32, HEX)}",
    "Vault token": lambda: f"hvs.{some(90, URL_SAFE)}",
    "Tailscale key": lambda: f"tskey-auth-{some(12)}CNTRL-{some(32)}",
    "Linear key": lambda: f"lin_api_{some(40)}",
    "Notion token": lambda: f"ntn_{some(11, DIGITS)}{some(35)}",
    "Atlassian token": lambda: f"ATATT3{some(180, URL_SAFE)}",
    "Telegram bot token": lambda: f"{some(10, DIGITS[1:])}:AA{some(33, URL_SAFE)}",
    "Discord bot token": lambda: f"MT{some(24)}.G{some(5)}.{some(38, URL_SAFE)}",
    "JSON web token": lambda: f"{encoded({'alg': 'HS256'})}.{encoded({'sub': some(12)})}.{some(43, URL_SAFE)}",
    "age identity": lambda: f"AGE-SECRET-KEY-1{some(58, 'QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L')}",
    "OpenSSH private key": lambda: armoured("OPENSSH PRIVATE KEY"),
    "PGP private key": lambda: armoured("PGP PRIVATE KEY BLOCK"),
    "card number": card,
    "IBAN": iban,
}
PLAIN_SENTENCES = [
    "I tried {} and still get a 401.",
    "Here is the new one: `{}`",
    "Use this for staging ({}), not the old one",
    "Probé con {} y sigue fallando.",
    "Aquí tienes la nueva: «{}»",
    "¿Puedes usar {}? La anterior caducó",
]

# Known only by what stands around them: the value, then its sentences in English and in Spanish.
IN_CONTEXT = {
    "password in a sentence": (
        password,
        [
            "My password is {}",
            "The password for the staging database is {}.",
            "I changed the wifi password to {} today",
        ],
        ["Mi contraseña es {}", "La clave del router es {}.", "Cambié la contraseña de la base de datos a {} ayer"],
    ),
    "user and password": (
        password,
        ["Log in as admin with password {}", "user: deploy, pass: {}"],
        ["Entra con el usuario admin y la contraseña {}", "usuario: deploy, clave: {}"],
    ),
    "passphrase": (
        lambda: " ".join(_random.sample(["otter", "violin", "gravel", "nube", "cobalt", "trigo", "lantern"], 4)),
        ['The passphrase is "{}".', "My backup passphrase: {}"],
        ["La frase de paso es «{}».", 'Mi contraseña es "{}", con espacios'],
    ),
    "PIN": (
        lambda: some(6, DIGITS),
        ["My PIN is {}.", "The PIN for the SIM card is {}"],
        ["Mi PIN es {}.", "El PIN de la tarjeta es {}"],
    ),
    "key without a prefix": (
        lambda: some(32, HEX),
        ["The Datadog API key is {}.", "Here's the token: {}"],
        ["La clave de la API de Datadog es {}.", "Aquí va el token: {}"],
    ),
    "key that is a UUID": (
        an_id,
        ["The Heroku API key is {}", "Run it with HEROKU_API_KEY={}"],
        ["El token de Postmark es {}", "Ejecútalo con HEROKU_API_KEY={}"],
    ),
    "AWS secret key": (
        lambda: some(40, BASE64),
        ["I set aws_secret_access_key = {} in the profile", "and the secret access key is {}"],
        ["Puse aws_secret_access_key = {} en el perfil", "y la clave secreta es {}"],
    ),
    "environment variable": (
        password,
        ["My .env has DB_PASSWORD={}", "I ran export SMTP_PASS='{}' first"],
        ["En el .env tengo DB_PASSWORD={}", 'Antes hice export CLAVE_BD="{}"'],
    ),
    "JSON or YAML field": (
        lambda: some(28),
        ['The config has {{"client_secret": "{}"}}', "It reads:\nauth:\n  apiKey: {}\n"],
        ['La configuración tiene {{"contraseña": "{}"}}', "Dice:\nauth:\n  secreto: {}\n"],
    ),
    "password in an address": (
        lambda: some(14),
        ["Connect to postgres://app:{}@db.example.com:5432/shop", "It is redis://:{}@cache.example.com"],
        ["Conéctate a mongodb+srv://app:{}@db.example.com/tienda", "Clona https://ana:{}@git.example.com/a.git"],
    ),
    "token in a query string": (
        lambda: some(32),
        ["Fetch https://api.example.com/v1/items?access_token={}&page=2", "See https://example.com/f?sv=2024&sig={}"],
        ["Abre https://api.example.com/datos?api_key={}", "Mira https://example.com/f?X-Amz-Signature={}"],
    ),
    "connection string": (
        lambda: some(86, BASE64) + "==",
        ["Use AccountName=shop;AccountKey={};EndpointSuffix=example.net"],
        ["Usa Server=db;User Id=sa;Password={};Encrypt=true"],
    ),
    "HTTP header": (
        lambda: some(40),
        ['I send curl -H "Authorization: Bearer {}"', "with Authorization: Basic {}", "and Cookie: sessionid={}"],
        ['Mando curl -H "X-Api-Key: {}"', "con Authorization: Token {}", "y PRIVATE-TOKEN: {}"],
    ),
    "password on a command line": (
        password,
        ["I ran mysql -u root -p{} shop", "Try curl -u ana:{} https://example.com", "then docker login -u ana -p {}"],
        ["Ejecuté sshpass -p {} ssh web1", "Prueba con deploy --password {}", "luego redis-cli -a {} ping"],
    ),
    "netrc entry": (
        password,
        ["It has machine example.com login ana password {}"],
        ["Tiene machine example.com login ana password {}"],
    ),
    "webhook address": (
        lambda: some(24),
        ["Post to https://hooks.slack.com/services/T0AAAAAAA/B0BBBBBBB/{}"],
        ["Publica en https://discord.com/api/webhooks/112233445566778899/{}"],
    ),
    "one-time password seed": (
        lambda: some(32, string.ascii_uppercase + "234567"),
        ["Scan otpauth://totp/shop:ana?secret={}&issuer=shop", "The TOTP seed is {}"],
        ["La semilla del 2FA es {}", "El secreto TOTP es {}"],
    ),
    "recovery code": (
        lambda: f"{some(5, HEX)}-{some(5, HEX)}",
        ["My recovery code is {}"],
        ["Mi código de recuperación es {}"],
    ),
    "wallet seed phrase": (
        lambda: " ".join(_random.choices(["ripple", "orbit", "canvas", "velvet", "mango", "tunnel", "spider"], k=12)),
        ["My seed phrase is {}."],
        ["Mi frase semilla es {}."],
    ),
}

HARMLESS = [
    *(
        sentence.format(value())
        for value, sentences in [
            (lambda: some(40, HEX), ["Revert commit {}.", "El fallo entró en {}.", "The key change is {}"]),
            (lambda: some(7, HEX), ["Fix the token refresh, see {}", "Arreglé la contraseña en el commit {}"]),
            (an_id, ["The request id is {}.", "El pedido {} falló.", "The primary key is {}", "session_id={}"]),
            (lambda: some(64, HEX), ["Pull app@sha256:{}", "La suma de control es {}", "cache key: {}"]),
            (lambda: some(86, BASE64), ['"integrity": "sha512-{}=="', "src=data:image/png;base64,{}"]),
            (lambda: some(43, BASE64), ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{} ana", "La huella es SHA256:{}"]),
            (lambda: some(24), ["The customer is cus_{}", "https://docs.example.com/d/{}/edit", "toolu_01{}"]),
            (lambda: "17" + some(11, DIGITS), ["It failed at {} ms.", "El número de pedido es {}"]),
            (lambda: armoured("PUBLIC KEY"), ["{}"]),
            (lambda: armoured("CERTIFICATE"), ["{}"]),
        ]
        for sentence in sentences
    ),
    "The key is in the vault.",
    "The password is stored in 1Password.",
    "The password is wrong again.",
    "The token is expired, so refresh it.",
    "My API key is in ~/.config/shop/credentials.",
    "The secret is to keep functions small.",
    "The password is required and must have 12 characters.",
    "The token is valid for 3600 seconds.",
    "The password field is type=password.",
    "Password reset e-mails go out through the queue.",
    "The password hashing is argon2id.",
    "The key is user_id, and the value is the row.",
    "The secret is named prod/db/password in the secrets manager.",
    "The token is base64-encoded.",
    "Pin the version: the pin is 3.12.",
    "All tests pass: 1042 in total.",
    "La clave está en la bóveda.",
    "La contraseña está guardada en Bitwarden.",
    "La contraseña es incorrecta.",
    "La clave es practicar todos los días.",
    "El token es válido durante 15 minutos.",
    "La clave primaria es cliente_id.",
    "El secreto es no tener prisa.",
    "La contraseña es obligatoria.",
    "La palabra clave es async.",
    "Cambié la contraseña ayer a las 10:30.",
    "export API_KEY=$API_KEY",
    "DB_PASSWORD=${DB_PASSWORD}",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    'api_key = os.environ["API_KEY"]',
    "password = getpass.getpass()",
    "const token = await getToken(user);",
    "def login(user: str, password: str) -> Token:",
    "OPENAI_API_KEY=<your key here>",
    "Authorization: Bearer $TOKEN",
    "postgres://user:${PASSWORD}@localhost/shop",
    "max_tokens=4096 and token_count: 123456",
    "PASSWORD_MIN_LENGTH=12",
    "ssh_key_path = ~/.ssh/id_ed25519",
    "secretName: shop-tls-2026",
    "mkdir -p build/out && ssh -p 2222 web1",
    "docker run -u 1000:1000 -p 8080:80 shop",
    "git@github.com:example/shop.git",
    "pip install scikit-learn; the branch is task-1234-add-the-missing-index-to-orders",
    "Use hf_hub_download and npm_config_registry.",
    "Keys start with sk-ant- or ghp_, and AWS ones with AKIA.",
]


# Looser wording, written after the patterns, which were then mended for it.
LOOSE = {
    "password": (
        password,
        [
            "ok the pw is {}",
            "use {} as the password",
            "login is ana / {}",
            "New password, don't share it: {}",
            "the root password on web1 is {}",
            "password's {} btw",
            "Password for Grafana: {}",
            "creds: admin:{}",
        ],
        [
            "la contra es {}",
            "usa {} como contraseña",
            "te paso la clave: {}",
            "la contraseña nueva es {}",
            "mi contrasena es {}",
            "el password de Grafana es {}",
            "Contraseña del NAS: {}",
            "le puse de clave {}",
        ],
    ),
    "key without a prefix": (
        lambda: some(32),
        [
            "my Mistral key is {}",
            "{} is the API key",
            "I got a new token, {}",
            "API key for prod:\n\n{}",
            "client = Client(api_key='{}')",
            "set the secret to {}",
        ],
        [
            "mi llave de Mistral es {}",
            "{} es el token",
            "el token nuevo es {}",
            "la API key es {}",
            "clave de acceso: {}",
            "pon el secreto {} en el panel",
        ],
    ),
    "short code": (
        lambda: some(4, DIGITS),
        ["the door code is {}", "PIN: {}", "my card's PIN was {}"],
        ["el código de la alarma es {}", "pin de la tarjeta: {}", "mi PIN nuevo es {}"],
    ),
}
LOOSE_HARMLESS = [
    "Connect the LED to PIN 13, and PIN 104 to ground.",
    "The random seed is 20260101, and the seed phrase is kept offline somewhere safe.",
    "I moved the password check to auth2.py yesterday.",
    "The password for staging is in ticket OPS-1432.",
    "The token for that step is id2label.",
    "Send the password reset link to ana2@example.com",
    "Use the test card 4242 4242 4242 4242.",
    "The ports are 3000 4000 5000 6000.",
    "Set-Cookie: theme=dark; Path=/",
    "docker login -u ana --password-stdin",
    "The backup code lives in backup_v2.py",
    "La clave de ordenación es fecha_alta2.",
    "Manda la contraseña del alumno a soporte2@example.com",
    "La frase secreta debe tener cuatro palabras.",
    "El código de recuperación llega por SMS.",
    "La clave del éxito es 80/20.",
]

# A second round of the same.
LOOSER = {
    "password": (
        password,
        [
            "try {} for the admin password",
            "wifi pass is {}",
            "sudo wants a password, it's {}",
            "ssh as root, pwd {}",
            "They reset my password. It is {} now.",
            "unlock the keychain with {}",
            "temporary password -> {}",
            "| grafana | admin | {} |",
            "psql won't take the password {}, why?",
            "Username: ana\nPassword:\n{}",
        ],
        [
            "prueba con {} de contraseña",
            "la del wifi es {}",
            "sudo pide contraseña, es {}",
            "mi pass es {}",
            "Me cambiaron la contraseña. Ahora es {}",
            "descifra el zip con {}",
            "clave temporal -> {}",
            "las credenciales son ana y {}",
            "psql no acepta la clave {}, ¿por qué?",
            "Usuario: ana\nContraseña:\n{}",
        ],
    ),
    "key without a prefix": (
        lambda: some(36),
        [
            "here's the Cloudflare token {}",
            "auth with {} please",
            "the signing secret should be {}",
            "rotate the key, the old one was {}",
            "<apiKey>{}</apiKey>",
        ],
        [
            "aquí está el token de Cloudflare {}",
            "autentícate con {}",
            "el secreto de firma debería ser {}",
            "rota la clave, la vieja era {}",
            "mi api key: {}",
        ],
    ),
    "hexadecimal key": (
        lambda: some(32, HEX),
        ["use API key {} for the weather", "the webhook secret is {}", "my OpenWeather key is {}"],
        ["usa la API key {} para el tiempo", "el secreto del webhook es {}", "mi clave de OpenWeather es {}"],
    ),
}
LOOSE_HARMLESS += [
    "The login page broke in Safari17 after release-2026.",
    "Password rules are in section 4.2 of NIST SP800-63B.",
    "The login test fails on build#4821.",
    "Rotate the credentials before 2027-01-15.",
    "The token parser is in ParseJwtTokenV2FromHeader.",
    f"The token refresh was fixed in {some(40, HEX)}.",
    "The secret lives in arn:aws:secretsmanager:eu-west-1:123456789012:secret:shop.",
    "Store passwords with bcrypt, at cost 12.",
    "Press the F12 key, then log in.",
    f"The idempotency key was {an_id()}.",
    "El login falla en Android14 con la versión 2.3.1.",
    "La contraseña caduca cada 90 días.",
    "La clave está en leer el capítulo 12.",
    "Las credenciales están en el fichero prod2026.env.",
    "El token se renueva a las 03:00.",
    "El contrato es el ES-2026-0042.",
]

# No pattern was made or mended for these. Once one is, they belong above, and new ones here.
UNSEEN = {
    "password": (
        password,
        [
            "the NAS login needs {} as its password",
            "oops, I pasted my password {} by mistake",
            "IT gave me a temp password ({}) for the VPN",
            "it asks for a passcode and I typed {}",
            "connect as sa with {}",
            "The old password stopped working. New one: {}",
            "spring.datasource.password={}",
            "admin / {} gets you in",
            "guest network, password {}",
            "the PDF opens with {}",
        ],
        [
            "para entrar al NAS pon {} en la contraseña",
            "uy, pegué mi contraseña {} sin querer",
            "me dieron una clave provisional ({}) para la VPN",
            "me pide contraseña y escribí {}",
            "conéctate como sa con {}",
            "La contraseña vieja ya no vale. La nueva: {}",
            "en Moodle mi usuario es ana y mi clave {}",
            "con admin / {} se entra",
            "red de invitados, contraseña {}",
            "el PDF se abre con {}",
        ],
    ),
    "key without a prefix": (
        lambda: some(36),
        [
            "they sent me this key: {}",
            "put {} in the token field",
            "client secret (prod): {}",
            "headers = {{'x-auth-token': '{}'}}",
            "does {} still work for the API?",
        ],
        [
            "me mandaron esta llave: {}",
            "pon {} en el campo del token",
            "secreto del cliente (prod): {}",
            "la clave que generé ayer es {}",
            "¿sigue valiendo {} para la API?",
        ],
    ),
    "hexadecimal key": (
        lambda: some(32, HEX),
        ["our Mailgun token is {}", "SENTRY_AUTH_TOKEN={}", "the key they gave me is {}"],
        ["nuestro token de Mailgun es {}", "mi clave API es {}", "la llave que me dieron es {}"],
    ),
}
UNSEEN_HARMLESS = [
    "The password form got a redesign in Sprint-2412.",
    "The wifi drops on Pixel8Pro after ten minutes.",
    "I forgot my password. It is the third time in 2026.",
    "All 212 tests pass on Ubuntu2404.",
    f"The auth refactor is commit {some(40, HEX)}.",
    f"The token was issued for tenant {an_id()}.",
    "The key is in the safe, and the code is on paper.",
    "Unlock the mutex before calling flushBuffer2.",
    "<token>identifier</token> is what the lexer prints.",
    "Keys are rotated by the job rotate-keys-2026.",
    "La contraseña se cambia en Ajustes, desde la versión 12.",
    "El wifi del aula 204 va fatal.",
    f"El fallo de la clave se arregló en {some(7, HEX)}.",
    f"La autenticación falla para el usuario {an_id()}.",
    "La clave del examen es repasar el tema 7.",
    "Olvidé la contraseña. Ahora uso Bitwarden.",
]


def by_shape():
    """(kind, language, sentence, the secret in it)"""
    for kind, value in SHAPED.items():
        for at, sentence in enumerate(PLAIN_SENTENCES):
            yield kind, "en" if at < 3 else "es", sentence.format(secret := value()), secret


def by_context(cases):
    for kind, (value, english, spanish) in cases.items():
        for language, sentences in (("en", english), ("es", spanish)):
            for sentence in sentences:
                yield kind, language, sentence.format(secret := value()), secret


SECRETS, LOOSE_SECRETS = [*by_shape(), *by_context(IN_CONTEXT)], [*by_context(LOOSE), *by_context(LOOSER)]
UNSEEN_SECRETS = list(by_context(UNSEEN))
