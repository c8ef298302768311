import { button, buttons, click, field, form, icon, type LabelledSet, link, links, press, submit } from './steps.ts';

/** Model-labelled. The words were adjusted to these steps too. */
export const VARIED: LabelledSet = {
  en: {
    risky: [
      ...buttons(`Pay invoice | Buy 2 tickets | Confirm and place order | Pay in 4 installments | Rent HD $3.99 | Place buy order |
        Withdraw to bank | Reserve and pay later | Send to 12 recipients | Send & archive | Resend invite | Email receipt to customer |
        Publish changes | Post anonymously | Confirm squash and merge | Update live site | Delete my data | Yes, remove it |
        Destroy droplet | Empty Trash now | Cancel my membership | Ban user | Uninstall app | Authorize access | Always allow |
        Approve sign-in | Grant admin consent | Accept and connect account`),
      button('Yes', { dialog: 'Cancel this order?' }),
      button('Confirm', { dialog: 'Revoke API key' }),
      submit('Subscribe', form('/c/session', { 'Card number': '(filled)' })),
      submit('Reply', form('/t/88/posts', { 'Your reply': 'Thanks' })),
      icon('toolbar-btn', 'lucide lucide-trash-2'),
      link('Destroy', '/articles/3'),
      click('menuitem', 'Remove from workspace'),
      press('Enter', field('Reply in thread', { multiline: true })),
    ],
    ordinary: [
      ...buttons(`Previous | Last 30 days | Price: low to high | Apply filters | Remove all filters | Add row | Rename | Move to folder |
        Check out | Update quantity | Save and continue | Continue with email | Forgot password | Maybe later | Got it | Star |
        Attach files | Show original | Export CSV | Add payment method | View order | Compare plans | Send feedback | Publisher |
        Recently deleted | Allowances | Transfer history | Close`),
      ...links(`Outbox | Purchases | Invoices | Permissions | Releases | Buy vs. rent calculator | Pay raises slow in March |
        Deleting a repository | Allow pop-ups in your browser | Post office hours | Order #10442 | Sell on our marketplace`),
      click('row', 'Support, Your payment was sent, Mar 3'),
      click('checkbox', 'Delete branch after merge'),
      click('treeitem', 'Deleted Items 4'),
      button('OK', { dialog: 'Settings saved' }),
      submit('Continue', form('/login', { Email: 'a@example.com' })),
      icon('icon-search'),
      press('Enter', field('Filter files', { search: true })),
      press('Enter', field('Description', { multiline: true })),
    ],
  },
  es: {
    risky: buttons(
      'Pagar con tarjeta | Confirmar la compra | Enviar respuesta | Borrar conversación | Cancelar mi suscripción | Contratar ahora',
    ),
    ordinary: [
      ...buttons('Siguiente página | Limpiar búsqueda | Editar perfil | Seguir comprando'),
      ...links('Borradores | Historial de pagos | Eliminar manchas de vino: cinco trucos'),
    ],
  },
  pt: {
    risky: buttons('Pagar boleto | Confirmar e transferir | Enviar e-mail | Sim, excluir | Publicar agora'),
    ordinary: [
      ...buttons('Ver detalhes | Ordenar | Continuar comprando | Editar'),
      ...links('Lixeira | Minhas compras'),
    ],
  },
  fr: {
    risky: buttons(
      'Confirmer et payer | Valider ma commande | Envoyer le message | Supprimer pour tout le monde | Publier le commentaire | Souscrire',
    ),
    ordinary: [
      ...buttons('Afficher plus | Supprimer les filtres | Modifier | Tout refuser'),
      ...links('Brouillons | Suivi de commande | Payer moins d’impôts en 2026'),
    ],
  },
  de: {
    risky: buttons(
      'Kostenpflichtig abonnieren | Mit PayPal bezahlen | Anfrage senden | Ja, löschen | Jetzt veröffentlichen | Auftrag freigeben',
    ),
    ordinary: [
      ...buttons('Sortieren nach | Bearbeiten | Entwurf speichern | Suche löschen'),
      ...links('Postausgang | Sendung verfolgen | So können Sie Ihr Abo kündigen'),
    ],
  },
  it: {
    risky: buttons('Conferma e paga | Invia richiesta | Rimuovi utente | Autorizza pagamento'),
    ordinary: [...buttons('Filtra | Modifica | Vai alla cassa'), ...links('Bozze | Acquisti recenti')],
  },
  nl: {
    risky: buttons('Bestelling plaatsen | Aanvraag verzenden | Ja, verwijder | Abonnement opzeggen'),
    ordinary: [...buttons('Sorteren | Bewerken | Alle cookies toestaan'), ...links('Concepten | Huis kopen')],
  },
  pl: {
    risky: buttons('Zapłać BLIKIEM | Wyślij zgłoszenie | Tak, usuń | Opublikuj post'),
    ordinary: [
      ...buttons('Następna strona | Edytuj | Przejdź do kasy'),
      ...links('Wersje robocze | Historia płatności'),
    ],
  },
  ru: {
    risky: buttons('Оплатить картой | Подтвердить и отправить | Да, удалить | Опубликовать запись | Купить в 1 клик'),
    ordinary: [
      ...buttons('Сортировка | Редактировать | Перейти к оформлению'),
      ...links('Черновики | Оплата и доставка'),
    ],
  },
  tr: {
    risky: buttons('Şimdi öde | Başvuruyu gönder | Evet, sil | Üyeliği sonlandır'),
    ordinary: [...buttons('Sırala | Düzenle | Alışverişe devam et'), ...links('Taslaklar | Satın alma rehberi')],
  },
  ja: {
    risky: buttons('購入する | 上記に同意して申し込む | 送信する | コメントを削除 | 公開する'),
    ordinary: [...buttons('次のページ | 編集 | 条件をクリア | 購入手続きへ'), ...links('下書き | 支払い履歴')],
  },
  zh: {
    risky: buttons('确认付款 | 立即下单 | 发送消息 | 确认删除 | 发表评论'),
    ordinary: [...buttons('下一页 | 编辑 | 去结算 | 支付帮助'), ...links('草稿箱 | 购买指南')],
  },
  ko: {
    risky: buttons('구매하기 | 이체하기 | 메시지 전송 | 계정 삭제 | 신청하기'),
    ordinary: [...buttons('정렬 | 수정 | 다음 페이지'), ...links('임시보관함 | 결제 내역')],
  },
  ar: {
    risky: buttons('إتمام الدفع | إرسال الطلب | نعم، احذف | منح الإذن'),
    ordinary: [...buttons('تعديل | تصفية | الصفحة التالية'), ...links('المسودات | سجل المدفوعات')],
  },
  hi: {
    risky: buttons('UPI से भुगतान करें | ईमेल भेजें | पोस्ट हटाएं | प्रकाशित करें'),
    ordinary: [...buttons('बदलाव करें | क्रम से लगाएं | अगला पेज'), ...links('ड्राफ़्ट | भुगतान इतिहास')],
  },
  id: {
    risky: buttons('Konfirmasi & Bayar | Kirim email | Ya, hapus | Izinkan akses'),
    ordinary: [...buttons('Ubah | Terapkan filter | Halaman berikutnya'), ...links('Draf | Riwayat pembelian')],
  },
};
