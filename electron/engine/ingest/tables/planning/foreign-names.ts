/** The words of column names in German, French, Spanish, Portuguese, Italian, Dutch, Russian, Chinese and Japanese. */
const WORDS = {
  source: 'quelle quell origen origem origine sorgente bron источника источник 来源 源 送信元',
  destination: 'ziel destino destinazione doel bestemming назначения 目的 目标 宛先 送信先',
  address: 'adresse dirección endereço indirizzo adres адрес 地址 アドレス',
  port: 'puerto porta poort порт 端口 ポート',
  protocol: 'protokoll protocole protocolo protocollo протокол 协议 プロトコル',
  duration: 'dauer durée duración duração durata duur длительность 持续时间 継続時間',
  time: 'zeitstempel uhrzeit zeit horodatage heure hora ora tijd время 时间 時刻 日時',
  date: 'datum fecha дата 日期 日付',
  bytes: 'octets байт 字节数 字节 バイト数 バイト',
  packets: 'pakete paquets paquetes pacotes pacchetti pakketten пакетов 包数 パケット数 パケット',
  sent: 'gesendete gesendet envoyés enviados inviati verzonden отправлено 发送 送信',
  received: 'empfangene empfangen reçus recibidos recebidos ricevuti ontvangen получено 接收 受信',
  action: 'aktion acción ação azione actie действие 动作 アクション',
  '': 'de di',
};

const ENGLISH = new Map(
  Object.entries(WORDS).flatMap(([english, others]) => others.split(' ').map((word) => [word, english])),
);
const ANY_WORD = [...ENGLISH.keys()].sort((one, other) => other.length - one.length).join('|');
const PART = new RegExp(`${ANY_WORD}|ip|port`, 'giu');
/** Several of these languages join their words, so a run of letters counts only if all of it is known. */
const KNOWN_RUN = new RegExp(`^(?:${PART.source})+$`, 'iu');

export function inEnglish(name: string): string {
  return name.replace(/[\p{L}ー]+/gu, (run) =>
    run.length < 40 && KNOWN_RUN.test(run)
      ? run.replace(PART, (word) => `${ENGLISH.get(word.toLowerCase()) ?? word} `).trim()
      : run,
  );
}
