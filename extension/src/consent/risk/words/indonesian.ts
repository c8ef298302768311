import type { Language } from './language.ts';

export const INDONESIAN: Language = {
  name: 'Bahasa Indonesia',
  verb: 'first',
  commands: {
    pay: `bayar, beli, kirim uang, tarik dana, jual, isi saldo, isi pulsa, tarik saldo, cairkan, lunasi, donasikan,
      pesan dan bayar`,
    send: 'kirim, kirimkan, mengirim, kirim pesan, undang, laporkan, ajukan',
    publish: 'terbitkan, publikasikan, pasang iklan, tayangkan, posting ulang',
    delete: `hapus, menghapus, cabut, kosongkan sampah, pindahkan ke sampah, blokir, keluarkan, musnahkan,
      berhenti berlangganan`,
    authorize: `izinkan, otorisasi, setujui, beri akses, berikan akses, beri izin, tanda tangani, tandatangani,
      jadikan admin, berikan izin`,
  },
  alone: {
    pay: 'pesan sekarang, transfer sekarang, donasi sekarang',
    send: 'lamar sekarang',
    publish: 'posting',
  },
  inForm: { send: 'balas, komentari, bagikan, lamar' },
  confirm: 'konfirmasi, konfirmasikan, selesaikan, buat, lakukan, proses, terima, perpanjang, aktifkan',
  acts: {
    pay: `pesanan, pemesanan, pembayaran, pembelian, transfer, transaksi, penarikan, reservasi, langganan, paket,
      donasi, penawaran, pinjaman`,
    send: 'pengajuan, lamaran',
    delete: 'penghapusan, pembatalan',
    authorize: 'akses, token, kunci',
  },
  pairs: [
    {
      kind: 'delete',
      verbs: 'batalkan, tutup, nonaktifkan, akhiri, hentikan',
      objects: 'akun, rekening, langganan, keanggotaan, paket, pesanan, pemesanan, reservasi, tiket, transaksi, kartu',
    },
  ],
  aspects: 'metode, rincian, detail, alamat, riwayat',
  warnings: 'tidak dapat dibatalkan, tidak dapat diurungkan',
  harmless: 'kirim kode, kirim ulang kode, beli lagi',
  fillers: 'ya, sekarang',
  joiners: 'dan',
  transient: 'filter, pencarian, format, pilihan, keranjang',
  proceed: 'ya, oke, konfirmasi, lanjut, lanjutkan, berikutnya, selesai, setuju',
  reply: 'balas, komentari, teruskan, bagikan',
  message: 'pesan, balasan, komentar',
  body: 'isi pesan',
  card: 'kartu, kode keamanan',
  trash: 'sampah, tempat sampah',
};
