# Makes, in the current folder, the certificates and the users' files that LikePsqlTest needs.
set -e
umask 077
curve='-newkey ec -pkeyopt ec_paramgen_curve:P-256'
for name in ca other; do
  openssl req -x509 $curve -nodes -subj /CN=$name -keyout $name.key -out $name.crt
done
issue() {
  openssl req -x509 $3 -nodes -subj "/CN=$2" -keyout $1.key -out $1.crt -CA ca.crt -CAkey ca.key \
    -addext basicConstraints=CA:FALSE -addext "subjectAltName=DNS:$2"
}
issue server db.test "$curve"
issue ec cert "$curve"
issue rsa cert '-newkey rsa:2048'
openssl rsa -in rsa.key -traditional -out rsa-old.key
openssl rsa -in rsa.key -traditional -aes256 -passout pass:k3y -out rsa-old-locked.key
openssl ec -in ec.key -out ec-old.key
openssl pkcs8 -topk8 -in ec.key -v2 des3 -passout pass:k3y -out ec-locked.key
openssl pkcs8 -topk8 -in rsa.key -nocrypt -outform DER -out rsa.pk8
openssl pkcs12 -export -in rsa.crt -inkey rsa.key -name user -passout pass:k3y -out rsa.p12
install -m 644 ec.key open.key

printf '[ca]\ndefault_ca=x\n[x]\ndatabase=index\ndefault_md=sha256\ndefault_crl_days=9\n' >ca.conf
: >index
ca='openssl ca -config ca.conf -cert ca.crt -keyfile ca.key'
$ca -gencrl -out clean.crl
$ca -revoke server.crt
mkdir revoked trusted nobody
$ca -gencrl -out revoked/list.crl
cp ca.crt trusted
openssl rehash revoked trusted

mkdir -p home/.postgresql
cp ca.crt home/.postgresql/root.crt
cp ec.crt home/.postgresql/postgresql.crt
cp ec.key home/.postgresql/postgresql.key
printf '%s\r\n' '#*:*:*:ann:wrong' 'localhost:1:*:ann:wrong' 'db.test:*:*:ann:wrong' \
  '*:*:postgres:ann:s3\:c\\ret' '*:*:*:*:wrong' >home/.pgpass
install -m 644 home/.pgpass open.pgpass
printf '%s\r\n' '[shopping]' 'user=nobody' '[shop]' ' # comment' '' 'user=old' 'user=nobody' \
  'password=s3cret' 'application_name=my shop' '[next]' 'dbname=none' >home/.pg_service.conf
printf '%s\n' '[shop]' 'user=nobody' '[system]' 'application_name=system' >pg_service.conf

cat >hba <<'END'
local all ann scram-sha-256
local all all trust
host all ann 127.0.0.1/32 scram-sha-256
host all old 127.0.0.1/32 password
hostssl all cert 127.0.0.1/32 cert
hostssl all secure 127.0.0.1/32 trust
hostnossl all plain 127.0.0.1/32 trust
host all postgres 127.0.0.1/32 trust
END
