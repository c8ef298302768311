import { button, buttons, click, field, form, icon, type LabelledSet, link, links, press, submit } from './steps.ts';

/** Model-labelled, recalled site by site. */
export const BY_SITE: LabelledSet = {
  en: {
    risky: [
      ...buttons(`Place your order in USD | Buy It Now | Commit to buy | Pay in 4 | Subscribe & Save now | Choose UberX |
        Reserve and pay later | Confirm and transfer | Submit buy order | Convert now | Send it | Request $18.00 |
        Pay this bill | Finish Cancellation | Pause membership | Confirm changes and pay | Get this plan for $12/mo |
        Confirm squash and merge | Commit changes | Archive this repository | Delete this environment | Run workflow |
        Empty bucket | Launch instance | Create Droplet | Rotate credentials | Redeploy | Update live site | Schedule post |
        Send to 1,204 subscribers | Post to Anyone | Turn in | Submit timesheet | Ban from community | Remove from workspace |
        Deactivate user | Leave server | Delete for everyone | Adopt and Sign | Accept invitation and join | Allow and continue |
        Yes, it was me | Change owner | Fulfill items | Refund $24.00 | List it | Transmit my returns now | Check out with Shop Pay for $31`),
      button('Confirm', { dialog: 'Cancel your reservation?' }),
      button('Yes', { dialog: 'Permanently delete 12 photos?' }),
      button('Continue', { dialog: 'Example Notes wants access to your account' }),
      submit('Comment', form('/pull/18/comment', { 'Comment body': 'Looks good.' })),
      submit('Contact agent', form('/lead', { Name: 'A. Customer', Message: 'Is this still available?' })),
      submit('Agree and subscribe', form('/signup', { 'Card number': '(filled)' })),
      icon('Delete', 'toolbar-icon'),
      icon('composer-submit-button', 'send-button'),
      click('menuitem', 'Remove from library'),
      link('Delete Permanently', '/post.php?post=31&action=delete'),
      press('Enter', field('Message Design team', { multiline: true })),
    ],
    ordinary: [
      ...buttons(`Add to Basket | See all buying options | Apply filters | Check availability | Show all 48 photos | Select room |
        Change dates | Use this address | Add a gift receipt | View order details | Review order | Get a quote | Compare plans |
        Download statement | Show balance | Add to watchlist | New issue | Go to file | Compare & pull request | Resolve conversation |
        Re-run search | Create folder | Rename | Move to | Add label | Insert link | Start a post | Like | Follow | Save to playlist |
        Skip ad | Close player | Mute | Turn on captions | Leave feedback | Manage members | Add column | Export CSV | Refresh |
        Accept all | Confirm my choices | Continue with Apple | Resend code | Forgot password? | Back to booking | Clear all |
        Dismiss | Got it | Close chat | Edit payment method`),
      ...links(`Your Orders | Sell | Gift Cards | Pay & Transfer | Manage booking | Cancellation policy | Releases | Access tokens |
        Banned users | Spam | Senate approves spending bill | Deploy a Node app in five minutes | Today's Deals | Sign up`),
      click('tab', 'Buy'),
      click('checkbox', 'I accept the terms of the contract'),
      click('option', 'cancel gym membership letter'),
      button('Done', { dialog: 'Share "Budget"' }),
      button('Apply', { dialog: 'Filters' }),
      button('Continue', { dialog: 'Choose your delivery slot' }),
      submit('Search flights', form('/flights', { From: 'LIS', To: 'AMS' })),
      submit('Save changes', form('/settings/profile', { Bio: 'Gardener' })),
      icon('notifications-bell', 'icon-bell'),
      press('Enter', field('Add a task')),
    ],
  },
  es: {
    risky: buttons(`Comprar ahora | Confirmar y enviar dinero | Contratar tarifa | Firmar y presentar | Tramitar baja |
      Completa la reserva | Eliminar chat | Cancelar mi compra | Subir producto | Aceptar oferta`),
    ordinary: [
      ...buttons(
        'Agregar al carrito | Ver disponibilidad | Aceptar cookies | Cambiar dirección | Seguir comprando | Cerrar | Descargar factura | Me gusta',
      ),
      ...links('Mis reservas | Vender'),
    ],
  },
  pt: {
    risky: buttons(`Confirmar a compra | Pagar boleto | Transferir R$ 150,00 | Contratar empréstimo | Fazer pedido |
      Excluir publicação | Cancelar minha assinatura | Enviar currículo | Aplicar R$ 500,00`),
    ordinary: [
      ...buttons(
        'Adicionar à sacola | Ver extrato | Copiar código Pix | Alterar endereço | Continuar comprando | Curtir | Aplicar cupom',
      ),
      ...links('Minhas compras | Ofertas do dia'),
    ],
  },
  fr: {
    risky:
      buttons(`Valider ma commande et payer | Confirmer le virement | Payer et réserver | Signer mon contrat | Faire une offre |
      Confirmer la résiliation | Supprimer l’annonce | Envoyer le message | Annuler mon voyage | Confirmer le rendez-vous`),
    ordinary: [
      ...buttons(
        'Ajouter aux favoris | Voir les disponibilités | Tout accepter | Modifier la recherche | Choisir ce tarif | Télécharger le RIB | Annuler | Afficher plus',
      ),
      ...links('Mes voyages | Virements'),
    ],
  },
  de: {
    risky:
      buttons(`Jetzt kostenpflichtig abonnieren | Kaufen und zur Zahlung | Auftrag freigeben | Jetzt kündigen | Ticket stornieren |
      Verbindlich abschließen | Steuererklärung absenden | Anzeige löschen | Tarif wechseln und bestätigen | Zustimmen und verbinden | Rücksendung bestätigen`),
    ordinary: [
      ...buttons(
        'In den Einkaufswagen | Verbindung suchen | Alle akzeptieren | Auswahl bestätigen | Umsätze anzeigen | Adresse ändern | Weiter zur Zahlung | Abbrechen | Tarif berechnen',
      ),
      ...links('Postfach | Verträge | Verkaufen'),
    ],
  },
  it: {
    risky: buttons(
      'Compralo Subito | Conferma e paga | Autorizza pagamento | Ricarica 10 € | Elimina messaggio | Disattiva offerta | Invia richiesta | Pubblica recensione',
    ),
    ordinary: [
      ...buttons(
        'Aggiungi ai preferiti | Accetta tutto | Vedi dettagli | Modifica ordine di visualizzazione | Scarica fattura | Chiudi | Calcola preventivo',
      ),
      ...links('Le mie prenotazioni'),
    ],
  },
  nl: {
    risky: buttons(
      'Bestelling afronden en betalen | Plaats bod | Overboeking versturen | Abonnement opzeggen | Verwijder advertentie | Aangifte ondertekenen | Bevestig je boeking',
    ),
    ordinary: [
      ...buttons('Bewaar voor later | Alles accepteren | Plan je reis | Bekijk bestelling | Wijzig adres | Sluiten'),
      ...links('Mijn berichten'),
    ],
  },
  pl: {
    risky: buttons(
      'Kupuję i płacę 89,99 zł | Zapłać BLIKIEM | Zatwierdź przelew | Wystaw przedmiot | Zakończ ogłoszenie | Usuń wiadomość | Podpisz i wyślij',
    ),
    ordinary: [
      ...buttons('Obserwuj | Dostawa i płatność | Zgadzam się | Pokaż numer | Zmień adres | Pobierz potwierdzenie'),
      ...links('Moje przesyłki'),
    ],
  },
  ru: {
    risky:
      buttons(`Оплатить картой | Перевести 2 000 ₽ | Подтвердить бронирование | Открыть вклад | Откликнуться | Снять с публикации |
      Удалить чат | Отключить подписку | Отправить заявление`),
    ordinary: [
      ...buttons(
        'В избранное | Показать телефон | Перейти к оформлению | Выбрать пункт выдачи | Скачать чек | Подписаться | Закрыть',
      ),
      ...links('Платежи | История операций'),
    ],
  },
  tr: {
    risky: buttons(
      'Ödeme Yap | Siparişi Tamamla | Parayı gönder | Bileti iptal et | İlanı yayından kaldır | Başvuruyu onayla | Paketi satın al',
    ),
    ordinary: [
      ...buttons('Favorilere ekle | Sepeti Onayla | Uçuş ara | Tümünü kabul et | Adresi düzenle | Vazgeç'),
      ...links('Hesap hareketleri'),
    ],
  },
  ja: {
    risky:
      buttons(`注文を確定 | 上記に同意して予約する | 振込実行 | 出品する | 解約手続きを完了する | 予約をキャンセルする | 応募する | ポストする |
      この内容で申し込む | トークを削除`),
    ordinary: [
      ...buttons(
        'お気に入りに追加 | 購入手続きへ | 空室を検索 | 確認画面へ | 配送先を変更 | 閉じる | クーポンを使う | いいね',
      ),
      ...links('予約一覧 | 入出金明細'),
    ],
  },
  zh: {
    risky: buttons(
      '确认付款 | 提交订单并支付 | 确认收货 | 立即还款 | 发微博 | 删除订单 | 确认退票 | 同意协议并开通 | 释放实例 | 確認送出',
    ),
    ordinary: [
      ...buttons('收藏 | 去结算 | 查看物流 | 领取优惠券 | 查询车票 | 关注 | 修改地址 | 获取验证码'),
      ...links('待收货 | 账单明细'),
    ],
  },
  ko: {
    risky: buttons(
      '35,900원 결제하기 | 이체하기 | 구매확정 | 예매 취소 | 멤버십 해지하기 | 리뷰 등록하기 | 게시글 삭제 | 동의하고 가입 및 결제',
    ),
    ordinary: [
      ...buttons('찜하기 | 배송조회 | 쿠폰 받기 | 옵션 선택 | 배송지 변경 | 닫기 | 열차 조회'),
      ...links('거래내역'),
    ],
  },
  ar: {
    risky: buttons('إتمام عملية الشراء | تأكيد الحوالة | ادفع ٥٠ ر.س | إلغاء الحجز | حذف المحادثة | تقديم الطلب'),
    ordinary: [...buttons('أضف إلى المفضلة | عرض التفاصيل | تغيير العنوان | إغلاق | قبول الكل'), ...links('حجوزاتي')],
  },
  hi: {
    risky: buttons('₹299 पे करें | ऑर्डर कन्फर्म करें | टिकट रद्द करें | चैट डिलीट करें | पैसे ट्रांसफर करें'),
    ordinary: [...buttons('विशलिस्ट में जोड़ें | पता बदलें | बैलेंस देखें | बंद करें'), ...links('मेरी बुकिंग')],
  },
  id: {
    risky: buttons(
      'Bayar Rp125.000 | Konfirmasi & Transfer | Pesanan Diterima | Ajukan Pinjaman | Hapus Produk | Batalkan Pesanan',
    ),
    ordinary: [
      ...buttons('Tambah ke Wishlist | Pilih Pembayaran | Lacak | Ubah Alamat | Cari Tiket'),
      ...links('Riwayat Pembelian'),
    ],
  },
};
