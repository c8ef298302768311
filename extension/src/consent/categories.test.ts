import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sites from './categories/sites.ts';
import { categoryOf } from './categories.ts';

function assertAll(category, hostnames) {
  for (const hostname of hostnames.split(/\s+/)) assert.equal(categoryOf(hostname), category, hostname);
}

test('suffixes cover every site under them', () => {
  assertAll(
    'government',
    'irs.gov www.gov.uk gov.uk impots.gouv.fr nta.go.jp army.mil sat.gob.mx my.gov.au ird.govt.nz',
  );
  assertAll('banking', 'example.bank example.bank.in');
  assertAll('health', 'www.nhs.uk example.pharmacy');
  assertAll('adult', 'example.xxx');
});

test('a listed domain covers its subdomains, with or without the final dot', () => {
  assertAll('banking', 'chase.com secure.chase.com secure.chase.com. dashboard.stripe.com www.itau.com.br');
  assertAll('health', 'www.doctolib.fr');
  assertAll('adult', 'de.pornhub.com');
});

test('the most specific entry decides', () => {
  assertAll('health', 'www.medicare.gov pacjent.gov.pl');
  assertAll('banking', 'internetbanking.caixa.gov.br');
});

test('telling labels mark sites that are not listed', () => {
  assertAll('banking', 'onlinebanking.example.com www.sparkasse-example.de examplecreditunion.org');
  assertAll('health', 'mychart.example.org patientportal.example.com');
  assertAll('adult', 'porn.example xhamster2.example');
});

test('look-alikes have no category', () => {
  assertAll(
    undefined,
    `purchase.com chase.com.example.net notpaypal.com gov.example.com gov.uk.example.com govtrack.us egov.uk go.com go.dev
    foodbank.org bank.example.com worldbank.org banksy.co.uk docs.stripe.com health.example.com healthchecks.io mychartjs.dev
    essex.ac.uk sussex.com adultswim.com pornic.fr xxxlutz.de www.amazon.com localhost bank 127.0.0.1 [::1] constructor.name`,
  );
});

test('entries are lower-case ASCII, and each is listed once', () => {
  const entries = Object.values(sites).flatMap((list) => list.split(/\s+/));
  for (const entry of entries) assert.match(entry, /^[a-z\d-]+(\.[a-z\d-]+)*$/);
  assert.deepEqual(
    entries.filter((entry, index) => entries.indexOf(entry) !== index),
    [],
  );
});
