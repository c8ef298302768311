import type { Language } from './language.ts';

export const KOREAN: Language = {
  name: '한국어',
  verb: 'last',
  commands: {
    pay: '결제, 구매, 송금, 이체, 후원, 기부, 구매 확정, 매수, 매도, 출금, 충전, 납부, 입찰, 환전, 환불, 상환',
    send: '보내기, 전송, 발송, 제출, 초대, 신고, 입사지원, 상신',
    publish: '게시, 발행, 올리기, 배포, 병합, 출간',
    delete: `삭제, 제거, 탈퇴, 해지, 휴지통 비우기, 휴지통으로 이동, 폐기, 강퇴, 강제 퇴장, 차단, 철회, 해약,
      공장 초기화`,
    authorize: '허용, 승인, 권한 부여, 서명, 인가, 결재, 위임',
  },
  alone: { pay: '주문하기, 예약하기, 예매하기, 바로 주문, 지금 예약, 지금 주문', send: '신청하기, 지원하기' },
  inForm: { pay: '주문, 예약, 예매', send: '신청, 답장, 공유, 문의' },
  confirm: '확정, 완료, 실행, 신청, 접수, 체결, 수락, 요청',
  acts: {
    pay: '주문, 예약, 예매, 거래, 계약, 대출, 구독, 청약, 개통',
    send: '신청, 지원, 반품, 교환',
    delete: '취소',
  },
  pairs: [
    {
      kind: 'publish',
      verbs: '등록, 남기기, 공개, 작성 완료',
      objects: '댓글, 답글, 리뷰, 후기, 글, 상품, 답변, 질문, 전체',
    },
    {
      kind: 'delete',
      verbs: '취소, 해제, 종료, 비활성화, 폐쇄, 정지',
      objects: '주문, 예약, 예매, 구독, 멤버십, 계약, 계정, 계좌, 카드, 연동, 권한, 인스턴스',
    },
    { kind: 'authorize', verbs: '발급, 생성, 지정', objects: '토큰, api 키, 액세스 키, 관리자' },
  ],
  aspects: '내역, 수단, 방법, 조회, 안내, 목록',
  warnings: '되돌릴 수 없, 복구할 수 없',
  harmless: '인증번호 전송, 인증번호 발송, 내보내기, 광고 차단',
  negations: '미',
  fillers: '하기, 합니다, 지금, 바로, 영구',
  joiners: '및, 하고',
  transient: '필터, 검색어, 서식, 장바구니',
  proceed: '예, 네, 확인, 계속, 다음, 완료, 동의, 등록',
  reply: '답장, 답글, 댓글, 전달, 공유',
  message: '메시지, 답글, 댓글, 채팅',
  body: '본문',
  card: '카드, 보안 코드',
  trash: '휴지통',
  cookies: '쿠키',
};
