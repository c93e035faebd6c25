import { X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { bytesOf, clientHello, readCapture, tcpSession, tlsRecord } from '../../support/captures';
import { certificate, chainOf, serverHello } from '../../support/protocol-samples/web';
import { flowsMatching } from '../../support/rules';

const CERTIFICATES = [certificate('a.example', 'Root'), certificate('b.example', 'Other')];
const FRAMES = CERTIFICATES.flatMap((leaf, at) =>
  tcpSession(
    { src: '10.0.0.5', dst: `198.51.100.${at + 1}`, dport: 443, time: at },
    tlsRecord(clientHello('a.example')),
    tlsRecord(bytesOf(serverHello(), chainOf(leaf))),
  ),
);
const second = new X509Certificate(CERTIFICATES[1]).fingerprint.toLowerCase();

test.each([
  ['tls.cert_subject; content:"O=Works, CN=a.example";', [0]],
  ['tls.issuerdn:"CN=Other";', [1]],
  [`tls.cert_fingerprint; content:"${second}"; bsize:59;`, [1]],
  [`tls_cert_fingerprint; content:"${second}";`, [1]],
  [`tls.fingerprint:!"${second}";`, [0]],
])('%s', async (options, flows) => {
  const traffic = await readCapture(FRAMES);
  expect(await flowsMatching(traffic, [`alert tls any any -> any any (${options})`])).toEqual([flows]);
});
