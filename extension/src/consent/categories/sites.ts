/** Domains and suffixes, separated by white space. Each covers its subdomains. A starting list, far from complete. */

export const BANKING = `bank creditunion
  chase.com bankofamerica.com wellsfargo.com citi.com citibank.com usbank.com pnc.com truist.com capitalone.com td.com
  ally.com discover.com americanexpress.com schwab.com fidelity.com vanguard.com etrade.com robinhood.com sofi.com chime.com
  usaa.com navyfederal.org regions.com 53.com key.com huntington.com citizensbank.com marcus.com morganstanley.com ml.com
  interactivebrokers.com mercury.com brex.com paypal.com venmo.com cash.app wise.com revolut.com payoneer.com klarna.com
  westernunion.com dashboard.stripe.com coinbase.com binance.com kraken.com crypto.com
  rbc.com rbcroyalbank.com scotiabank.com bmo.com cibc.com desjardins.com tangerine.ca wealthsimple.com
  hsbc.com hsbc.co.uk hsbc.com.hk barclays.co.uk lloydsbank.com lloydsbank.co.uk natwest.com rbs.co.uk santander.co.uk
  nationwide.co.uk halifax.co.uk halifax-online.co.uk monzo.com starlingbank.com tsb.co.uk firstdirect.com aib.ie bankofireland.com
  deutsche-bank.de commerzbank.de sparkasse.de dkb.de ing.de comdirect.de postbank.de n26.com consorsbank.de traderepublic.com
  ubs.com postfinance.ch raiffeisen.ch zkb.ch raiffeisen.at sparkasse.at
  bnpparibas bnpparibas.net credit-agricole.fr societegenerale.fr sg.fr labanquepostale.fr lcl.fr creditmutuel.fr cic.fr
  caisse-epargne.fr banquepopulaire.fr boursobank.com
  bbva.es bbva.com bbva.mx bancosantander.es santander.com caixabank.es bancsabadell.com bankinter.com ing.es cgd.pt millenniumbcp.pt
  intesasanpaolo.com unicredit.it finecobank.com bancobpm.it ing.nl rabobank.nl abnamro.nl bunq.com kbc.be belfius.be
  nordea.com nordea.se nordea.fi swedbank.se seb.se handelsbanken.se dnb.no danskebank.dk op.fi
  pkobp.pl ipko.pl mbank.pl ing.pl pekao24.pl santander.pl sberbank.ru sber.ru tbank.ru vtb.ru alfabank.ru privat24.ua monobank.ua
  ziraatbank.com.tr isbank.com.tr garantibbva.com.tr akbank.com yapikredi.com.tr
  itau.com.br bb.com.br bradesco.com.br caixa.gov.br nubank.com.br santander.com.br mercadopago.com mercadopago.com.br
  banamex.com banorte.com bancolombia.com
  mufg.jp smbc.co.jp mizuhobank.co.jp jp-bank.japanpost.jp rakuten-bank.co.jp sbisec.co.jp paypay.ne.jp
  icbc.com.cn ccb.com boc.cn abchina.com cmbchina.com alipay.com hangseng.com ctbcbank.com
  kbstar.com shinhan.com wooribank.com kebhana.com kakaobank.com toss.im
  sbi sbi.co.in bank.in hdfcbank.com icicibank.com axisbank.com kotak.com paytm.com zerodha.com
  bca.co.id klikbca.com bankmandiri.co.id bri.co.id bni.co.id dbs.com.sg ocbc.com uob.com.sg maybank2u.com.my
  commbank.com.au westpac.com.au nab.com.au anz.com anz.com.au anz.co.nz asb.co.nz
  emiratesnbd.com alrajhibank.com.sa qnb.com standardbank.co.za fnb.co.za absa.co.za`;

export const GOVERNMENT = `gov mil europa.eu gc.ca canada.ca ontario.ca quebec.ca gouv.qc.ca gov.bc.ca alberta.ca
  gov.scot gov.wales parliament.uk police.uk mod.uk revenue.ie mygovid.ie service-public.fr urssaf.fr caf.fr
  bund.de bundesregierung.de elster.de arbeitsagentur.de deutsche-rentenversicherung.de admin.ch gv.at
  overheid.nl rijksoverheid.nl belastingdienst.nl digid.nl belgium.be fgov.be agenciatributaria.es seg-social.es
  inps.it governo.it skatteverket.se forsakringskassan.se skatteetaten.no altinn.no nav.no borger.dk skat.dk suomi.fi vero.fi
  zus.pl gosuslugi.ru nalog.ru mos.ru nic.in govt.nz absher.sa u.ae gub.uy jus.br leg.br lg.jp
  go.jp go.kr go.id go.th go.ke go.tz go.ug go.cr id.me`;

export const HEALTH = `nhs.uk nhs.net nhs.scot nhs.wales hse.ie healthcare.gov medicare.gov medicaid.gov myhealth.va.gov
  mychart.com mychart.org followmyhealth.com athenahealth.com healow.com kaiserpermanente.org kp.org uhc.com myuhc.com
  optum.com aetna.com cigna.com anthem.com humana.com bcbs.com cvs.com caremark.com walgreens.com express-scripts.com goodrx.com
  mayoclinic.org clevelandclinic.org hopkinsmedicine.org webmd.com zocdoc.com teladoc.com teladochealth.com onemedical.com
  labcorp.com questdiagnostics.com 23andme.com betterhelp.com talkspace.com plannedparenthood.org pharmacy.amazon.com
  patientaccess.com bupa.co.uk bupa.com.au myhealthrecord.gov.au hotdoc.com.au lifelabs.com
  ameli.fr monespacesante.fr doctolib.fr doctolib.de doctolib.it tk.de aok.de barmer.de dak.de jameda.de docmorris.de
  sanitas.es doctoralia.es doctoralia.com.br miodottore.it zilverenkruis.nl mijngezondheid.net 1177.se helsenorge.no sundhed.dk
  kanta.fi pacjent.gov.pl znanylekarz.pl emias.info enabiz.gov.tr mhrs.gov.tr unimed.coop.br
  practo.com 1mg.com apollo247.com halodoc.com alodokter.com haodf.com nhis.or.kr pharmacy`;

export const ADULT = `xxx porn sex adult
  pornhub.com xvideos.com xnxx.com xhamster.com redtube.com youporn.com tube8.com spankbang.com eporner.com beeg.com
  onlyfans.com fansly.com manyvids.com clips4sale.com chaturbate.com stripchat.com livejasmin.com bongacams.com cam4.com
  myfreecams.com camsoda.com brazzers.com adultfriendfinder.com ashleymadison.com fetlife.com literotica.com redgifs.com
  erome.com nhentai.net e-hentai.org hanime.tv dmm.co.jp javlibrary.com missav.com youjizz.com`;
