import { accountFacts } from '../kit/accounts';
import type { Connection, StreamDecoder, StreamProtocol } from '../kit/decoder';
import { recogniserOf } from '../kit/signatures';
import { SecurityTokens } from '../windows/security-tokens';

// RFC 1928 and 1929, and SOCKS 4 and 4a.
const PASSWORD_VERSION = 1;
const SOCKS_4_BYTES = 8;

/** The length of a request or reply of version 5; NaN while too little has come to tell. */
function addressedLength(bytes: Buffer): number {
  if (bytes.length < 5) return NaN;
  return 4 + (bytes[3] === 1 ? 4 : bytes[3] === 4 ? 16 : 1 + bytes[4]) + 2;
}

function version4Length(bytes: Buffer): number {
  const afterUser = bytes.indexOf(0, SOCKS_4_BYTES) + 1;
  const hasName = afterUser > 0 && bytes.readUIntBE(4, 3) === 0;
  return (hasName ? bytes.indexOf(0, afterUser) + 1 : afterUser) || NaN;
}

/** Passes over the preamble, so that what goes through the proxy is decoded. */
function open(connection: Connection): StreamDecoder {
  const attempts = new SecurityTokens(connection);
  let [hasGreeted, hasChosen, hasAsked] = [false, false, false];

  function fromClient(bytes: Buffer): number {
    const isPassword = bytes[0] === PASSWORD_VERSION;
    const isRequest = !isPassword && (hasGreeted || bytes[0] === 4);
    let length = 2 + bytes[1];
    if (isPassword) length += 1 + bytes[length];
    else if (isRequest) length = bytes[0] === 4 ? version4Length(bytes) : addressedLength(bytes);
    if (!(length <= bytes.length)) return 0;
    if (isPassword)
      attempts.begin({ protocol: 'socks', ...accountFacts(bytes.toString('utf8', 2, 2 + bytes[1])) });
    hasGreeted = true;
    hasAsked = isRequest;
    return length;
  }

  function fromServer(bytes: Buffer): number {
    const isReply = bytes[0] === 0 || (hasChosen && bytes[0] !== PASSWORD_VERSION);
    const length = !isReply ? 2 : bytes[0] === 0 ? SOCKS_4_BYTES : addressedLength(bytes);
    if (!(length <= bytes.length)) return 0;
    if (bytes[0] === PASSWORD_VERSION) attempts.settle(bytes[1] === 0);
    hasChosen = true;
    if (isReply) connection.handOver();
    return length;
  }

  return {
    read(bytes, isClient) {
      if (!isClient) return fromServer(bytes);
      if (!hasAsked) return fromClient(bytes);
      // A client may send ahead of the reply. If the server has said nothing at all, its side was not captured.
      if (!hasChosen) connection.handOver();
      return 0;
    },
    gap() {
      connection.handOver();
      return false;
    },
    end: () => attempts.end(),
  };
}

export const socks: StreamProtocol = { name: 'socks', recognise: recogniserOf('socks'), open };
