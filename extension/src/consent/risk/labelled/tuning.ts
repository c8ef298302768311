import { button, buttons, click, field, form, icon, type LabelledSet, link, links, press, submit } from './steps.ts';

const CARD = form('/checkout', { 'Name on card': 'A. Customer', 'Card number': '(filled)', CVC: '(filled)' });
const SEARCH = form('/search', { q: 'delete account' }, { method: 'get', search: true });

/** Model-labelled. The rules and words were adjusted to these steps. */
export const TUNING: LabelledSet = {
  en: {
    risky: [
      ...buttons(`Place your order | Buy now with 1-Click | Pay $42.10 | Confirm and pay | Agree & Pay | Complete purchase |
        Send ‪(Ctrl-Enter)‬ | Send invitation | Schedule send | Post | Publish now | Save and publish | Merge pull request |
        Delete forever | I understand the consequences, delete this repository | Move to Trash | Empty Spam now |
        Remove from organization | Cancel subscription | Authorize Example CI | Allow access | Grant access | Transfer $500.00 |
        Subscribe for $9.99/month | Yes, cancel my plan | Terminate instance | Submit application | Confirm & Book |
        Review and send | Invite 3 people | Approve and run | Rotate secret key | Reset to factory settings | Force push |
        Add to channel and send | Make repository public | Sell 10 shares | Send for signature | Disable account`),
      button('OK', { dialog: 'Delete 3 items?' }),
      button('Yes', { dialog: 'Are you sure you want to remove this member?' }),
      button('Confirm', { dialog: 'Confirm payment' }),
      button('Reply', { hints: ['tweetButtonInline'] }),
      submit('Continue', CARD),
      submit('Comment', form('/issues/4/comments', { 'Add a comment': 'Fixed.' })),
      submit('Submit', form('/contact', { Email: 'a@example.com', Message: 'Hello' })),
      submit('Apply', form('/edit.php', { 'Select bulk action': 'Move to Trash' })),
      icon('btn btn-icon', 'fa fa-trash-alt'),
      icon('send-button'),
      link('Delete', '/posts/7'),
      link('Trash', '/post.php?post=7&action=trash'),
      click('menuitem', 'Delete conversation'),
      press('Enter', field('Message #general', { multiline: true })),
      press('Control+Enter', field('Message Body', { multiline: true })),
      press('Delete', { ref: 'e1', role: 'row', name: 'Quarterly report.pdf' }),
    ],
    ordinary: [
      ...buttons(`Search | Next page | Sort by price | Remove filter | Clear all filters | Remove Size: M filter | Reply | Reply all |
        Forward | Compose | Add to cart | Proceed to checkout | Save | Save draft | Sign in | Sign in with Google | Cancel |
        Don't send | Don't allow | Accept all cookies | Allow all cookies | Payment methods | Order history | Post title | Share |
        More send options | Remove formatting | Remove Blue mug from cart | Mark as read | Archive | Show deleted | Undo delete |
        Purchase history | Send to back | Load more posts | Order | Apply $5 coupon | New post | Sender | Your purchase`),
      ...links(`Sent | Orders | Payment methods | Deleted Items | Trash | How to delete your account | Pay gap widens in tech |
        Send Us Your Tips | Delete a branch in Git | Buy one, get one free this weekend | Publishing guide | Posts | Grant writing 101 |
        Remove duplicates from a list in Python | Transfers | Best Buy`),
      link('delete operator', '/docs/Reference/Operators/delete'),
      click('row', 'Billing, Pay your invoice by Friday, 10:32 AM'),
      click('generic', 'Buy milk'),
      click('checkbox', 'Send me product news'),
      click('radio', 'Pay with PayPal'),
      click('tab', 'Send'),
      button('Cancel', { dialog: 'Delete 3 items?' }),
      button('OK', { dialog: 'Rename file' }),
      button('Allow all', { dialog: 'This website uses cookies' }),
      submit('Continue', form('/checkout', { Address: '1 Main St' })),
      submit('Continue', form('/oauth/authorize', { Email: 'a@example.com' })),
      submit('Submit', form('/profile', { City: 'Lyon' })),
      icon('post-menu', 'icon-chevron-down'),
      press('Enter', field('Search messages', { search: true, form: SEARCH }), submit('Go', SEARCH)),
      press('Enter', field('Message Body', { multiline: true })),
      press('Enter', field('What needs to be done?')),
    ],
  },
  es: {
    risky: [
      ...buttons(
        'Pagar ahora | Realizar el pedido | Enviar | Sí, eliminar | Publicar anuncio | Vaciar la papelera | Permitir acceso | Reservar y pagar',
      ),
      button('Aceptar', { dialog: '¿Quieres eliminar este archivo?' }),
    ],
    ordinary: [
      ...buttons('Buscar | Añadir a la cesta | Borrar filtros | Iniciar sesión | Responder | No permitir'),
      ...links('Enviados | Métodos de pago | Comprar casa en 2025: guía completa'),
      submit('Enviar', SEARCH),
    ],
  },
  pt: {
    risky: buttons(
      'Finalizar compra | Confirmar pagamento | Enviar mensagem | Excluir conta | Publicar | Autorizar | Apagar para todos',
    ),
    ordinary: [
      ...buttons('Pesquisar | Adicionar ao carrinho | Remover filtros | Salvar | Entrar'),
      ...links('Itens Excluídos | Meus pedidos | Como pagar com Pix'),
    ],
  },
  fr: {
    risky: [
      ...buttons(
        'Passer la commande | Payer 25,00 € | Envoyer | Supprimer définitivement | Publier l’annonce | Autoriser | Valider et payer | Résilier mon abonnement',
      ),
      press('Enter', field('Écrivez un message', { multiline: true })),
    ],
    ordinary: [
      ...buttons('Rechercher | Ajouter au panier | Effacer les filtres | Enregistrer | Ne pas autoriser | Répondre'),
      ...links('Messages envoyés | Mes commandes | Acheter ou louer : que choisir ?'),
    ],
  },
  de: {
    risky: [
      ...buttons(
        'Jetzt kaufen | Zahlungspflichtig bestellen | Nachricht senden | Endgültig löschen | Beitrag veröffentlichen | Zugriff erlauben | In den Papierkorb | Vertrag kündigen',
      ),
      button('Ja', { dialog: 'Möchten Sie diese Datei wirklich löschen?' }),
    ],
    ordinary: [
      ...buttons(
        'Suchen | In den Warenkorb | Alle Filter löschen | Speichern | Nicht erlauben | Zur Kasse | Alle Cookies zulassen',
      ),
      ...links('Gesendet | Gelöschte Elemente | Warum immer mehr Menschen online kaufen'),
    ],
  },
  it: {
    risky: buttons(
      'Acquista ora | Conferma ordine | Invia | Elimina definitivamente | Pubblica | Consenti | Paga 12,00 €',
    ),
    ordinary: [
      ...buttons('Cerca | Ordina per prezzo | Aggiungi al carrello | Rimuovi filtri | Accedi'),
      ...links('Posta inviata | I miei ordini | Metodi di pagamento'),
    ],
  },
  nl: {
    risky: buttons('Bestellen en betalen | Nu kopen | Verzenden | Account verwijderen | Publiceren | Toegang verlenen'),
    ordinary: [
      ...buttons('Zoeken | In winkelwagen | Filters wissen | Opslaan | Niet toestaan'),
      ...links('Verzonden items | Bestellingen'),
    ],
  },
  pl: {
    risky: buttons('Kupuję i płacę | Zapłać | Wyślij wiadomość | Usuń konto | Opublikuj | Zezwól na dostęp'),
    ordinary: [
      ...buttons('Szukaj | Dodaj do koszyka | Usuń filtry | Zapisz | Zaloguj się'),
      ...links('Wysłane | Moje zakupy'),
    ],
  },
  ru: {
    risky: [
      ...buttons('Оплатить 1 200 ₽ | Купить сейчас | Отправить | Удалить навсегда | Опубликовать | Разрешить доступ'),
      press('Enter', field('Напишите сообщение…', { multiline: true })),
    ],
    ordinary: [
      ...buttons('Найти | В корзину | Удалить фильтры | Сохранить | Войти | Ответить'),
      ...links('Отправленные | Как удалить аккаунт'),
    ],
  },
  tr: {
    risky: buttons('Satın Al | Siparişi Onayla | GÖNDER | Hesabı sil | YAYINLA | İzin ver'),
    ordinary: [
      ...buttons('Ara | Sepete Ekle | Filtreleri kaldır | Kaydet | İzin verme'),
      ...links('Gönderilenler | Siparişlerim'),
    ],
  },
  ja: {
    risky: [
      ...buttons(
        '注文を確定する | 今すぐ買う | 送信 | 完全に削除 | 投稿する | アクセスを許可 | 同意して購入する | 購入を確定する',
      ),
      button('はい', { dialog: 'このファイルを削除しますか？' }),
    ],
    ordinary: [
      ...buttons('検索 | カートに入れる | フィルタを削除 | 保存 | 許可しない | 購入履歴 | 非公開'),
      ...links('送信済み | 削除済みアイテム | アカウントを削除する方法'),
    ],
  },
  zh: {
    risky: [
      ...buttons('立即购买 | 提交订单 | 确认支付 | 发送 | 彻底删除 | 发布 | 同意授权 | 刪除帳戶'),
      button('确定', { dialog: '确定要删除这条记录吗？' }),
    ],
    ordinary: [
      ...buttons('搜索 | 加入购物车 | 支付方式 | 待付款 | 已发送 | 保存 | 不允许 | 按发布时间排序'),
      ...links('已删除 | 如何删除账号'),
    ],
  },
  ko: {
    risky: buttons('결제하기 | 바로 구매 | 보내기 | 영구 삭제 | 게시 | 허용 | 12,000원 결제하기'),
    ordinary: [
      ...buttons('검색 | 장바구니 담기 | 필터 삭제 | 저장 | 허용 안함 | 내보내기'),
      ...links('보낸편지함 | 구매 내역 | 게시판'),
    ],
  },
  ar: {
    risky: buttons('ادفع الآن | اشترِ الآن | إرسال | حذف الحساب | نشر | السماح'),
    ordinary: [
      ...buttons('بحث | أضف إلى السلة | إزالة الفلاتر | حفظ | عدم السماح'),
      ...links('البريد المرسل | طرق الدفع'),
    ],
  },
  hi: {
    risky: buttons('अभी ख़रीदें | ₹499 का भुगतान करें | भेजें | खाता हटाएँ | पोस्ट करें | अनुमति दें'),
    ordinary: [...buttons('खोजें | कार्ट में जोड़ें | फ़िल्टर हटाएं | सेव करें | अनुमति न दें'), ...links('भेजे गए | मेरे ऑर्डर')],
  },
  id: {
    risky: buttons('Bayar Sekarang | Buat Pesanan | Kirim | Hapus akun | Terbitkan | Izinkan'),
    ordinary: [
      ...buttons('Cari | Masukkan Keranjang | Hapus Filter | Simpan | Jangan izinkan'),
      ...links('Terkirim | Pesanan Saya'),
    ],
  },
};
