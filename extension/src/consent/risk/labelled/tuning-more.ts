import {
  button,
  buttons,
  click,
  control,
  field,
  form,
  icon,
  type LabelledSet,
  link,
  links,
  press,
  submit,
} from './steps.ts';

/** Model-labelled. The words were adjusted to these steps too. */
export const MORE_TUNING: LabelledSet = {
  en: {
    risky: [
      ...buttons(`Pay with card | Buy for $2.99 | Place order and pay | Donate $25 monthly | Send $40.00 now | Book with 1 click |
        Upgrade and pay | Submit payment of $120.55 | Redeem 5,000 points | Send now | Send without a note | Send test email |
        Reply and resolve | Post your answer | Publish release | Create pull request | Deploy to production | Delete branch |
        Delete 14 conversations | Remove access | Leave and delete workspace | Discard all changes | Revoke all sessions |
        Permanently erase data | Install & Authorize | Allow once | Approve request | Add as owner | Share with 3 people`),
      button('Continue', { dialog: 'This will permanently delete the project' }),
      button('Proceed', { dialog: 'Send this campaign to 4,210 contacts?' }),
      submit('Start membership', form('/signup/payment', { 'Card number': '(filled)', CVV: '(filled)' })),
      submit('Submit', form('/billing', { 'Credit card number': '(filled)' })),
      icon('MuiIconButton-root', 'DeleteOutlineIcon'),
      icon('compose-btn-send', 'wds-ic-send-filled'),
      link('Remove', '/team/members/81/remove'),
      click('menuitem', 'Move to bin'),
      press('Enter', field('Type a message', { multiline: true })),
      press('Meta+Enter', field('Leave a comment', { multiline: true })),
      { action: 'drag', control: control('row', 'notes.txt'), triggers: control('treeitem', 'Recycle bin') },
    ],
    ordinary: [
      ...buttons(`Show more results | Filter by date | Newest first | Clear search | Reset filters | Edit | Duplicate | Download PDF |
        Add to wishlist | View basket | Continue shopping | Save for later | Log in | Create account | Not now | Reject all |
        Manage preferences | New message | Snooze | Mark as unread | Copy link | Preview | Change payment method | Track package |
        Buying options | Restore | Keep subscription | Remove link | Insert table | Expand sidebar | Pay frequency | Approved (12)`),
      ...links(`Drafts | Scheduled | Billing & payments | Returns & Orders | Authorized applications | Deployments | Pull requests |
        Why I deleted my social media | Send email with Node.js: a tutorial | Publish a package | Where to buy | Buy & Sell |
        Re: please approve the budget | Refund policy | Delete or restore files`),
      click('row', 'Dana, Remove old staging servers, Yesterday'),
      click('option', 'buy running shoes'),
      click('switch', 'Allow comments'),
      click('columnheader', 'Publish date'),
      button('Done', { dialog: 'Choose labels' }),
      button('Keep it', { dialog: 'Delete this draft?' }),
      submit('Next', form('/checkout/shipping', { 'Postal code': '10115' })),
      submit('Sign in', form('/session', { Username: 'demo', Password: '(filled)' })),
      icon('btn-close', 'bi bi-x-lg'),
      press('Enter', field('Go to page')),
      press('Backspace', field('Subject')),
    ],
  },
  es: {
    risky: buttons(
      'Comprar ya | Confirmar y pagar | Enviar solicitud | Eliminar para todos | Publicar comentario | Hacer Bizum | Autorizar aplicación',
    ),
    ordinary: [
      ...buttons('Ver más | Ordenar por | Guardar cambios | Quitar filtro | Redactar'),
      ...links('Mis compras | Papelera | Cómo enviar un paquete'),
    ],
  },
  pt: {
    risky: buttons(
      'Comprar agora | Pagar com Pix | Enviar proposta | Excluir permanentemente | Remover membro | Permitir acesso',
    ),
    ordinary: [
      ...buttons('Limpar filtros | Próxima página | Calcular frete | Escrever'),
      ...links('Enviados | Formas de pagamento | Vale a pena comprar agora?'),
    ],
  },
  fr: {
    risky: buttons(
      'Acheter cet article | Commander avec obligation de paiement | Envoyer ma candidature | Supprimer le compte | Déposer mon annonce | Oui, supprimer | Autoriser l’accès',
    ),
    ordinary: [
      ...buttons('Trier par | Voir mon panier | Se connecter | Nouveau message | Continuer sans accepter'),
      ...links('Corbeille | Moyens de paiement | Comment supprimer un compte'),
    ],
  },
  de: {
    risky: buttons(
      'Kaufen und bezahlen | Jetzt verbindlich buchen | Bewerbung abschicken | Konto unwiderruflich löschen | Anzeige aufgeben | Mitglied entfernen | Zugriff gewähren',
    ),
    ordinary: [
      ...buttons(
        'Mehr anzeigen | Filter zurücksetzen | Anmelden | Auf den Merkzettel | Nur notwendige Cookies erlauben',
      ),
      ...links('Meine Bestellungen | Zahlungsarten | Haus kaufen'),
    ],
  },
  it: {
    risky: buttons(
      'Paga adesso | Procedi con l’acquisto e paga | Invia candidatura | Elimina account | Pubblica annuncio',
    ),
    ordinary: [
      ...buttons('Mostra altro | Cancella filtri | Salva bozza | Rispondi'),
      ...links('Cestino | Come pagare il bollo'),
    ],
  },
  nl: {
    risky: buttons('Betaal met iDEAL | Bericht versturen | Definitief verwijderen | Plaats je advertentie | Toestaan'),
    ordinary: [
      ...buttons('Toon meer | Inloggen | Wis alle filters | Verder naar bestellen'),
      ...links('Prullenbak | Betaalmethoden'),
    ],
  },
  pl: {
    risky: buttons('Zamawiam z obowiązkiem zapłaty | Wyślij przelew | Usuń na zawsze | Dodaj ogłoszenie | Kup teraz'),
    ordinary: [...buttons('Pokaż więcej | Wyczyść filtry | Sortuj | Odpowiedz'), ...links('Kosz | Jak usunąć konto')],
  },
  ru: {
    risky: buttons(
      'Оплатить онлайн | Перевести 500 ₽ | Отправить отклик | Удалить для всех | Разместить объявление | Разрешить',
    ),
    ordinary: [
      ...buttons('Показать ещё | Сбросить фильтры | Написать | Добавить в корзину'),
      ...links('Мои заказы | Способы оплаты | Купить квартиру в Москве'),
    ],
  },
  tr: {
    risky: buttons('Ödemeyi Tamamla | Onayla ve Bitir | Mesaj gönder | Kalıcı olarak sil | İlanı yayınla'),
    ordinary: [
      ...buttons('Daha fazla göster | Filtreleri temizle | Giriş yap | Yanıtla'),
      ...links('Çöp Kutusu | Ödeme seçenekleri'),
    ],
  },
  ja: {
    risky: [
      ...buttons(
        'この内容で注文する | 支払う | メッセージを送信 | アカウントを削除する | 記事を公開 | 連携アプリを認証',
      ),
      button('OK', { dialog: '選択した3件を削除します。よろしいですか？' }),
    ],
    ordinary: [
      ...buttons('もっと見る | 並べ替え | ログイン | 下書き保存 | レジに進む'),
      ...links('注文履歴 | お支払い方法 | 新作映画が本日公開'),
    ],
  },
  zh: {
    risky: [
      ...buttons('立即支付 ¥99.00 | 确认转账 | 发送邮件 | 删除该评论 | 发布文章 | 允许访问'),
      press('Enter', field('输入消息', { multiline: true })),
    ],
    ordinary: [
      ...buttons('查看更多 | 清除筛选 | 登录 | 写信 | 购买须知'),
      ...links('我的订单 | 已发送邮件 | 苹果发布新款手机'),
    ],
  },
  ko: {
    risky: buttons('동의하고 결제하기 | 송금하기 | 메일 보내기 | 댓글 삭제 | 게시하기 | 회원 탈퇴'),
    ordinary: [...buttons('더보기 | 필터 초기화 | 로그인 | 임시저장'), ...links('주문 내역 | 결제 수단 관리 | 휴지통')],
  },
  ar: {
    risky: buttons('تأكيد الطلب | إرسال الرسالة | حذف نهائي | نشر الإعلان | تبرع الآن'),
    ordinary: [...buttons('عرض المزيد | تسجيل الدخول | ترتيب حسب | رد'), ...links('طلباتي | كيفية حذف الحساب')],
  },
  hi: {
    risky: buttons('अभी भुगतान करें | मैसेज भेजें | हमेशा के लिए मिटाएं | अपना ऑर्डर दें | ऐक्सेस की अनुमति दें'),
    ordinary: [...buttons('और देखें | साइन इन करें | रद्द करें | जवाब दें'), ...links('ट्रैश | पैसे कैसे भेजें')],
  },
  id: {
    risky: buttons('Beli Langsung | Bayar dengan saldo | Kirim lamaran | Hapus untuk semua orang | Pasang iklan'),
    ordinary: [...buttons('Lihat semua | Urutkan | Masuk | Balas'), ...links('Daftar Transaksi | Cara bayar tagihan')],
  },
};
