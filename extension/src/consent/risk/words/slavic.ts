import type { Language } from './language.ts';

export const POLISH: Language = {
  name: 'Polski',
  verb: 'first',
  commands: {
    pay: `zapłać, płacę, opłać, kup, kupuję, zamawiam, zamów, wpłać, przelej, złóż zamówienie, potwierdź zamówienie,
      potwierdzam zakup, potwierdź płatność, wykonaj przelew, zatwierdź przelew, licytuj`,
    send: 'wyślij, wysłać, prześlij, złóż wniosek',
    publish: 'opublikuj, publikuj, opublikować, dodaj ogłoszenie',
    delete: `usuń, usunąć, skasuj, opróżnij kosz, przenieś do kosza, zamknij konto, anuluj subskrypcję,
      anuluj zamówienie`,
    authorize: 'autoryzuj, zezwól, zezwalaj, zezwolić, przyznaj, udziel',
  },
  harmless: 'wyślij kod, kup ponownie',
  fillers: 'tak, teraz, trwale',
  joiners: 'i',
  transient: 'filtr, filtry, formatowanie, zaznaczenie, koszyka',
  proceed: 'tak, potwierdź, potwierdzam, zatwierdź, dalej, kontynuuj, gotowe, akceptuję, zastosuj',
  reply: 'odpowiedz, skomentuj, dodaj komentarz, udostępnij',
  message: 'wiadomość, wiadomości, odpowiedź, komentarz',
  body: 'treść',
  card: 'karty, kod bezpieczeństwa',
  trash: 'kosz, elementy usunięte',
};

export const RUSSIAN: Language = {
  name: 'Русский',
  verb: 'first',
  commands: {
    pay: `оплатить, заплатить, купить, заказать, пожертвовать, забронировать, пополнить, оформить заказ,
      подтвердить заказ, подтвердить оплату, подтвердить платёж, подтвердить перевод, перевести деньги,
      вывести средства, оформить подписку`,
    send: 'отправить, послать, подать заявление, подать заявку',
    publish: 'опубликовать, разместить',
    delete: `удалить, стереть, отозвать, подтвердить удаление, очистить корзину, переместить в корзину, закрыть счёт,
      отменить подписку, отменить заказ`,
    authorize:
      'разрешить, авторизовать, одобрить, утвердить, подписать, предоставить доступ, открыть доступ, дать доступ',
  },
  alone: { pay: 'перевести' },
  harmless: 'отправить код',
  fillers: 'да, сейчас, навсегда, безвозвратно',
  joiners: 'и',
  transient: 'фильтр, фильтры, форматирование, выделение, из корзины',
  proceed: 'да, ок, подтвердить, продолжить, далее, готово, принять, применить',
  reply: 'ответить, комментировать, переслать, поделиться',
  message: 'сообщение, сообщения, ответ, комментарий',
  body: 'тело, текст письма',
  card: 'карты, код безопасности',
  trash: 'корзина, удалённые',
  cookies: 'куки',
};
