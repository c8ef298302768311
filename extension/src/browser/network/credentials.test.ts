import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CredentialMask } from './credentials.ts';
import { SecretFields } from './secret-fields.ts';

const fields = new SecretFields();
for (const value of ['open s', 'open se$ame', 'abc']) fields.note('field7', value);
const mask = new CredentialMask(fields);
/** Each case holds the word SECRET where a credential is, and `*` marks what must be masked in its place. */
const check = (masker, cases) => {
  for (const [text, expected = text.replaceAll('SECRET', '*')] of cases.map((each) => [each].flat())) {
    assert.equal(masker(text), expected.replaceAll('*', '(masked)'));
  }
};
const text = (value) => mask.text(value);

test('an address loses its credentials and keeps the rest', () => {
  check(text, [
    'https://a.test/?access_token=SECRET&page=2#id_token=SECRET',
    'https://a.test/cb?code=SECRET&state=abc',
    'https://a.test/;jsessionid=SECRET',
    'https://a.test/?apiKey=SECRET&key=SECRET',
    'https://a.test/?X-Amz-Signature=SECRET&X-Amz-Credential=SECRET&X-Amz-Expires=60',
    'https://a.test/?user%5Bpassword%5D=SECRET&field7=SECRET',
    ['https://me:SECRET@a.test/@home', 'https://*@a.test/@home'],
    ['https://a.test/?next=%2Fb%3Ftoken%3DSECRET', 'https://a.test/?next=%2Fb%3Ftoken%3D*'],
    ['https://a.test/?token=a?b&q=1', 'https://a.test/?token=*&q=1'],
    'https://a.test/?next=/b?token=SECRET',
    ['https://a.test/r/eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln', 'https://a.test/r/*'],
  ]);
});

test('headers keep their scheme, and cookies their names and attributes', () => {
  const header = (line) => line.replace(/^(.*?): (.*)/s, (_all, name, value) => `${name}: ${mask.header(name, value)}`);
  check(header, [
    'Authorization: Basic SECRET',
    'Proxy-Authorization: SECRET',
    'Cookie: a=SECRET; b=SECRET; SECRET',
    'Set-Cookie: a=SECRET; Path=/; HttpOnly\nb=SECRET',
    'X-Api-Key: SECRET',
    'X-CSRFToken: SECRET',
    'x-functions-key: SECRET',
    'Referer: https://a.test/?session=SECRET',
    'Access-Control-Allow-Credentials: true',
    'WWW-Authenticate: Basic realm="shop"',
    'Content-Type: text/html; charset=utf-8',
  ]);
});

test('bodies are masked in every common form, also when cut short', () => {
  check(text, [
    '{"user":"ann","password":"SECRET","refreshToken": "SECRET"}',
    ['{"pin":1,"credentials":{"a":["}"]},"n":2}', '{"pin":"*","credentials":"*","n":2}'],
    ['{"password":"a\\"b","n":1}', '{"password":"*","n":1}'],
    ['{"client_secret":"cut sho', '{"client_secret":"*"'],
    '{"variables":"{\\"password\\":\\"SECRET\\"}"}',
    '{"user[password]":"SECRET","auth:token":"SECRET"}',
    '[{"name":"cvc","value":"SECRET"},{"name":"city","value":"Oslo"}]',
    'user=ann&passwd=SECRET&card_number=SECRET',
    '--b\r\nContent-Disposition: form-data; name="otp"\r\n\r\nSECRET\r\n--b--',
    '<wsse:Password Type="text">SECRET</wsse:Password><b>bold</b>',
    '<input value="SECRET" type=password><meta name="csrf-token" content="SECRET"><input name=q value="x">',
    ["const apiKey = 'SECRET';", 'const apiKey = "*";'],
    ['sent Bearer abcdefgh123', 'sent Bearer *'],
    [`key ghp_${'a'.repeat(36)}`, 'key *'],
  ]);
});

test('a secret field’s value is masked under any name, unless it is short or was only typed on the way', () => {
  check(text, [
    ['/check?v=open%20se%24ame&w=open+se%24ame', '/check?v=*&w=*'],
    ['typed open se$ame', 'typed *'],
    'Password: SECRET',
    '/abc?q=open s',
  ]);
});

test('what only sounds like a credential stays', () => {
  check(text, [
    '{"author":"ann","max_tokens":5,"token_type":"bearer","code":"E_FULL","key":"row-1","passenger":"bo"}',
    '{"password":"","token":null,"authenticated":true,"secretary":"cy"}',
    'https://a.test/?q=token&shipping=fast&design=1',
    'Unexpected token: expected a name',
  ]);
});

test('a body of 500 KB made to stall the patterns is still masked', () => {
  for (const unit of [
    'a',
    'a ',
    '"',
    '\\"',
    '<a',
    '<input ',
    '://',
    'a=',
    '?a=%3D',
    'eyJ',
    '{"token":[',
    "'",
    '<a>',
    '; name="a"\r\n',
  ]) {
    assert.match(text(`token=SECRET&${unit.repeat(5e5 / unit.length)}`), /^token=\(masked\)/, unit);
  }
});
