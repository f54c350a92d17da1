// Texts with a secret in the place of §, and texts without one. In a row, ⏎ is a line end and ⇥ a tab.

const rows = (table: TemplateStringsArray) =>
  table.raw
    .join("")
    .trim()
    .split("\n")
    .map((row) => row.replaceAll("⏎", "\n").replaceAll("⇥", "\t").replaceAll("´", "`").replaceAll("＄", "$"));

/** Where any password is known, however it looks. */
export const PASSWORD_PLACES = rows`
DB_PASSWORD=§
export PGPASSWORD=§ && psql
DB_PW=§
NAS_PASS=§
docker run -e MYSQL_ROOT_PASSWORD=§ mysql
docker run -e "MYSQL_PWD=§" mysql
spring.datasource.password=§
password = §
  password: §
    7⇥  password: § # staging
config/db.yml:7:  password: §
+  password: "§"
{"user":"bob","password":"§","port":1}
{\"password\":\"§\"}
{\\\"password\\\":\\\"§\\\"}
"A=1\nDB_PASSWORD=§\nB=2"
'password' => '§',
auth: { user: "bob", pass: "§" }
const password: string = "§";
const PASSWORD: &'static str = "§";
password: Optional[str] = "§"
var dbPassword string = "§"
char password[] = "§";
password := []byte("§")
password = SecretStr("§")
if (password === "§") {
define('DB_PASSWORD', '§');
os.getenv("DB_PASSWORD", "§")
os.environ.get("DB_PASSWORD") or "§"
process.env.DB_PASSWORD ?? "§"
process.env["DB_PASSWORD"] || '§'
ENV.fetch("DB_PASSWORD") { "§" }
env::var("DB_PASSWORD").unwrap_or("§")
dataSource.setPassword("§");
props.put("password", "§");
POSTGRES_PASSWORD: ＄{POSTGRES_PASSWORD:-§}
- name: DB_PASSWORD⏎  value: §
    12⇥- name: DB_PASSWORD⏎    13⇥  value: "§"
    12→- name: DB_PASSWORD⏎    13→  value: §
app.yml:12:- name: DB_PASSWORD⏎app.yml-13-  value: §
+- name: DB_PASSWORD⏎+  value: §
- name: DB_PASSWORD\n  value: §\n
{"name": "DB_PASSWORD", "value": "§"}
{⏎  "ParameterKey": "DbPassword",⏎  "ParameterValue": "§"⏎}
variable "db_password" {⏎  type = string⏎  default = "§"⏎}
password: |⏎  §⏎user: bob
<password>§</password>
<add key="DbPassword" value="§" />
<entry name="password">§</entry>
<key>Password</key>⏎<string>§</string>
login --password § -v
login --password='§'
keytool -list -storepass §
aws ssm put-parameter --name /shop/db_password --value '§'
ENV DB_PASSWORD §
requirepass §
mysql -u root -p§ shop
mysql -u root \⏎  -p'§' shop
sshpass -p '§' ssh box
sqlcmd -S db -U sa -P '§'
docker login -u me -p § registry.test
redis-cli -h db -a § ping
ldapsearch -D cn=admin -w § -b dc=shop
unzip -P § a.zip
htpasswd -bc users bob §
rabbitmqctl add_user bob §
gh secret set DEPLOY --body "§"
openssl rsa -passin pass:§
curl https://x.test \⏎  -u bob:§
curl -su 'bob:§' x.test
echo '§' | docker login -u bob --password-stdin
echo § | sudo -S ls
docker login --password-stdin <<< "§"
ConvertTo-SecureString "§" -AsPlainText
postgres://app:§@db/shop
redis://:§@cache:6379
app:§@tcp(db:3306)/shop
jdbc:mysql://db/shop?user=app&password=§&ssl=true
Server=db;User Id=sa;Password=§;Encrypt=true
Driver=x;Uid=sa;Pwd=§;
host=db user=app password=§ dbname=shop
sqlplus scott/§@orcl
db.test:5432:shop:bob:§
machine git.test⏎  login me⏎  password §
CREATE USER app WITH PASSWORD '§' CREATEDB;
CREATE USER app IDENTIFIED BY '§';
requests.get(url, auth=("bob", "§"))
jwt.sign({ id }, "§")
password: !!str §
<Password>⏎  §⏎</Password>
security unlock-keychain -p § build.keychain
net user admin § /add
lftp -u bob,§ ftp.test
xfreerdp /u:bob /p:§ /v:host
expect "Password:"⏎send "§\r"
bcrypt.hash("§", 10)
fly secrets set SIGNING=§
`;

/** Where a password is known unless it is a plain word. */
export const PROSE_PLACES = rows`
my password is §
The password for the staging db is ´§´.
I changed the password to § yesterday
**Password:** §
- **Password**: ´§´
| Password | § |
| user | password |⏎|---|---|⏎| bob | § |
user,password,role⏎bob,§,admin
Password:⏎§
log in with admin / §
Das Passwort ist §
mot de passe : §
use § as the password
ok the pass is §
### Password⏎⏎§
echo -n '§' | base64
btoa("bob:§")
Driver=x;Uid=sa;Pwd={§};
<b>Password:</b> §
the test account is demo@x.test / §
args:⏎  - --password⏎  - §
{"value": "§", "name": "DB_PASSWORD"}
await page.getByLabel('Password').fill('§');
INSERT INTO users (name, password) VALUES ('bob', '§');
login(page, "bob", "§")
`;

/** Where a secret is known if it looks random. */
export const KEY_PLACES = rows`
here is my API key: §
the token is §
the key is §
Use this token:⏎⏎´´´⏎§⏎´´´
const apiKey =⏎  "§";
AZURE_DEVOPS_PAT=§
API_TOKEN_PROD=§
STRIPE_KEY=§
"auth": "§"
credentials=§
{"SecretString": "§"}
api_key: >-⏎  §
//registry.test/:_authToken=§
aws configure set aws_secret_access_key §
cast send --private-key 0x§
https://§@git.test/shop.git
postgres://app:ab/§@db/shop
https://maps.test/a?key=§
https://files.test/a?sv=1&sig=§
https://files.test/a?X-Amz-Signature=§
https://discord.com/api/webhooks/123456789012/§
Authorization: §
Authorization: ApiKey §
X-Api-Key: §
sent Bearer §
Cookie: session=§; theme=dark
JSESSIONID=§
§ is my api key
new key below⏎⏎§
vault login §
::add-mask::§
curl -u §: https://api.test
https://mainnet.infura.io/v3/§
next=https%3A%2F%2Fx.test%3Ftoken%3D§
bob:$apr1$§
gsk_§
dckr_pat_§
sb_secret_§
"first\nghp_§"
123456789:AA§
`;

export const ORDINARY = rows`
login(user=user, password=password)
{ password: user.password, token: tokens[0] }
password: Optional[str]
password: hashedPassword,
password: string;
privateKey: Buffer
const token = readToken(request);
const secret = config;
const kind = hasKey ? "api_key" : "oauth";
self.password = pw
key = ed25519.PrivateKey(bytes)
const API_KEY = env.KEY || randomBytes(16).toString("hex");
use crate::token::Token2Kind;
const fields = ["password", "email"];
fetch(url, { credentials: "include" })
text.match(/^API_KEY=(.+)$/m)
sort_key="created_at_descending"
s3_key=uploads/2024/a.png
first_pass=compile
MAX_TOKEN=4096
input_tokens: 12000, max_tokens=4096
pass=1200 fail=0 pass=true pass=2nd
"next-auth": "5.0.0-beta.25",
"jsonwebtoken": "^9.0.2",
password: "Password is required",
{ password: "Password", confirmPassword: "Confirm password" }
password: The password of the account.
missing secret: STRIPE_KEY
SyntaxError: Unexpected token: 'export'
cat: /etc/passwd: Permission denied
auth/password:12:3 error
--- PASS: TestE2E_Total2 (0.00s)
GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/key.json
PWD=/home/me
docker://node:20@sha256:abc
docker run -p 8080:80 nginx
http://localhost:3000/users/@me
proxy_pass http://localhost:3000;
Cache restored from key: setup-go-Linux-x64-43b7579a0096c1d2e3f4
key: 055bbf53-ea5a-466a-a9a7-f7309e0db046
Fixed the token refresh in 3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b
toolu_01A2b3C4d5E6f7G8h9I0jKlM in task-0123456789012345678901234
npm_config_cache_folder and sk-learn-compatible-estimators
if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parse(pem);
TOKEN=$GITHUB_TOKEN make release
password: ＄{{ secrets.DB_PASSWORD }}
Set ´API_KEY=your-api-key´ or ´API_KEY=sk-...´ in ´.env´.
Run the tests with ´API_KEY=dummy npm test´.
Connect with postgres://user:password@localhost/shop.
Never print a password: it ends up in the logs (19ce1f4c #7.3).
The password is hashed with argon2id.
Pass the --password flag only through ´--password-stdin´.
Log in with ´echo $TOKEN | docker login --password-stdin´.
Send ´Authorization: Bearer <token>´ with every request.
- Secrets: never commit them.
- ´JWT_SECRET´: Base64-encoded, at least 32 bytes
Hash the password with ´bcrypt@5´, and make the lint pass: eslint9 is strict.
Here --token expects a value, and redis-cli -a needs the password.
Authorization: Bearer tokens expire after 15 minutes.
The primary key is 055bbf53-ea5a-466a-a9a7-f7309e0db046.
"tokenExpiry": "2026-03-20T01:26:29.518Z"
Use ´mysql -u root -p´ and type the password.
`;
