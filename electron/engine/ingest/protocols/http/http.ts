import { sumOf } from '@shared/base/statistics';
import type { EventFacts, Place } from '../../../traffic/events/event-tables';
import { CR, hasWord, LF } from '../kit/bytes';
import type { Connection, StreamDecoder, StreamProtocol } from '../kit/decoder';
import { startsRecord } from '../tls/layout';
import { Body, CHUNKED, UNTIL_CLOSE } from './body';
import { Content } from './content';
import { headEnd, mediaTypeOf, readHeaders, type Headers } from './headers';
import { HttpLogins, type HttpLogin } from './logins';
import { isFinal, methodEnd, RequestLine, startsResponse, STATUS_LINE_BYTES, statusAt } from './start-line';

interface Exchange {
  place: Place;
  facts: Required<EventFacts<'http'>>;
  login?: HttpLogin;
  headBytes: number;
  /** How many of its request and response are still to end. */
  open: number;
}

class Side {
  /** How far the unread bytes are known to hold no end of a head. */
  searched = 0;
  hasFirstLine = false;
  message?: { body: Body; exchange: Exchange; isRequest: boolean };
}

const MAX_PIPELINED = 1024;
const line = new RequestLine();

/** Whether these bytes could grow into the first line of a message. */
function mayStartMessage(bytes: Buffer): boolean {
  const end = methodEnd(bytes, 0, bytes.length);
  return (
    end === bytes.length || (end >= 3 && bytes[end] === 0x20) || hasWord(bytes, 0, bytes.length, 'HTTP/')
  );
}

/** An absolute target overrules the Host header (RFC 9112, 3.2.2). */
function hostOf(method: string, uri: string, header: string): string {
  const inUri = uri[0] === '/' ? undefined : /^[a-z]+:\/\/([^/?#]*)/i.exec(uri)?.[1];
  const authority = method === 'CONNECT' ? uri : (inUri?.slice(inUri.lastIndexOf('@') + 1) ?? header);
  const end = authority.indexOf(authority[0] === '[' ? ']' : ':');
  return authority.slice(authority[0] === '[' ? 1 : 0, end < 0 ? undefined : end).toLowerCase();
}

function lengthOf(headers: Headers, otherwise: number): number {
  if (/chunked/i.test(headers['transfer-encoding'])) return CHUNKED;
  const length = parseInt(headers['content-length'], 10);
  return length >= 0 ? length : otherwise;
}

class HttpDecoder implements StreamDecoder {
  private readonly client = new Side();
  private readonly server = new Side();
  /** Requests in the order in which they will be answered. */
  private readonly unanswered: Exchange[] = [];
  private readonly logins: HttpLogins;
  private mayHaveLostResponses = false;

  constructor(private readonly connection: Connection) {
    this.logins = new HttpLogins(connection);
  }

  get heldBytes(): number {
    const bodies = sumOf([this.client, this.server], ({ message }) => message?.body.content.heldBytes ?? 0);
    return bodies + sumOf(this.unanswered, ({ headBytes }) => headBytes);
  }

  read(bytes: Buffer, fromClient: boolean): number {
    const side = fromClient ? this.client : this.server;
    if (!side.message) return this.readHead(bytes, side, fromClient);
    const { body, exchange } = side.message;
    // Only the next response shows that this one answered an unseen HEAD, or left out its length of 0.
    const mayBeEmpty =
      exchange.facts.method === '' || (body.length === UNTIL_CLOSE && this.unanswered.length > 0);
    if (mayBeEmpty && body.content.size === 0 && startsResponse(bytes, 0, bytes.length)) {
      this.endMessage(side, false);
      return this.readHead(bytes, side, fromClient);
    }
    // And only a handshake shows that it answered an unseen CONNECT.
    if (
      mayBeEmpty &&
      body.length === UNTIL_CLOSE &&
      body.content.size === 0 &&
      startsRecord(bytes, 0, bytes.length)
    ) {
      this.connection.handOver();
      return 0;
    }
    const used = body.read(bytes);
    if (body.state !== 'open') this.endMessage(side, body.isAllThere);
    return used;
  }

  gap(unread: Buffer, missing: number, fromClient: boolean): boolean {
    const side = fromClient ? this.client : this.server;
    const body = side.message?.body;
    const knowsPlace = body?.gap(missing) ?? false;
    if (!body) this.takeHead(unread, unread.length, side, fromClient);
    if (!knowsPlace || body?.state !== 'open') this.endMessage(side, body?.isAllThere ?? false);
    if (!knowsPlace && !fromClient) this.mayHaveLostResponses = true;
    return knowsPlace;
  }

  end(): void {
    for (const side of [this.client, this.server]) {
      const body = side.message?.body;
      const hasClosed = this.connection.hasClosed(side === this.client);
      if (body) this.endMessage(side, body.isAllThere || (body.length === UNTIL_CLOSE && hasClosed));
    }
    this.giveUpWaiting(0);
    this.logins.end();
  }

  private readHead(bytes: Buffer, side: Side, fromClient: boolean): number {
    if (bytes[0] === CR || bytes[0] === LF) return 1;
    if (!mayStartMessage(bytes)) {
      if (this.unanswered.at(-1)?.facts.method !== 'CONNECT') return bytes.length;
      // The tunnel is in use, though the proxy's consent was not seen.
      this.connection.handOver();
      return 0;
    }
    let end = headEnd(bytes, side.searched);
    if (end < 0 && !side.hasFirstLine && bytes.includes(LF, side.searched)) {
      side.hasFirstLine = true;
      // Only a first line with a version has headers after it.
      const hasVersion =
        startsResponse(bytes, 0, bytes.length) || (line.read(bytes, 0, bytes.length) && line.hasVersion);
      if (!hasVersion) end = bytes.length;
    }
    side.searched = Math.max(0, bytes.length - 2);
    if (end < 0) return 0;
    this.takeHead(bytes, end, side, fromClient);
    return end;
  }

  private takeHead(bytes: Buffer, end: number, side: Side, fromClient: boolean): void {
    side.searched = 0;
    side.hasFirstLine = false;
    if (!startsResponse(bytes, 0, end)) {
      if (line.read(bytes, 0, end)) this.request(bytes, end, side, fromClient);
    } else if (end >= STATUS_LINE_BYTES) this.response(bytes, end, side, fromClient);
  }

  private request(bytes: Buffer, end: number, side: Side, fromClient: boolean): void {
    const headers = readHeaders(bytes, line.feed + 1, end);
    this.connection.httpWatcher?.head(bytes.subarray(0, end), fromClient);
    const exchange = this.begin(2);
    const { facts } = exchange;
    facts.method = bytes.toString('latin1', 0, line.target - 1);
    facts.uri = bytes.toString('utf8', line.target, line.targetEnd);
    facts.host = hostOf(facts.method, facts.uri, headers.host);
    facts.user_agent = headers['user-agent'];
    facts.referrer = headers.referer;
    exchange.headBytes = end;
    exchange.login = this.logins.request(headers);
    if (this.unanswered.length === MAX_PIPELINED) {
      this.connection.countCut('HTTP requests too far ahead of their responses', MAX_PIPELINED);
      this.giveUpWaiting(0);
    }
    this.unanswered.push(exchange);
    this.beginBody(side, exchange, headers, lengthOf(headers, 0), fromClient, true);
  }

  private response(bytes: Buffer, end: number, side: Side, fromClient: boolean): void {
    const status = statusAt(bytes, 0);
    if (!isFinal(status)) return;
    // Few clients pipeline, so after a hole the response belongs to the last request before it.
    if (this.mayHaveLostResponses) {
      const { time } = this.connection.here();
      this.giveUpWaiting(1 + this.unanswered.filter(({ place }) => place.time > time).length);
    }
    this.mayHaveLostResponses = false;
    const exchange = this.unanswered.shift() ?? this.begin(1);
    const headers = readHeaders(bytes, STATUS_LINE_BYTES, end);
    this.connection.httpWatcher?.head(bytes.subarray(0, end), fromClient);
    const { facts } = exchange;
    this.logins.response(status, headers);
    facts.status = status;
    facts.declared_type = mediaTypeOf(headers['content-type']);
    const opensTunnel = status === 101 || (facts.method === 'CONNECT' && status < 300);
    const hasNoBody = opensTunnel || facts.method === 'HEAD' || status === 204 || status === 304;
    this.beginBody(
      side,
      exchange,
      headers,
      hasNoBody ? 0 : lengthOf(headers, UNTIL_CLOSE),
      fromClient,
      false,
    );
    if (opensTunnel) this.connection.handOver();
  }

  private begin(open: number): Exchange {
    const facts = {
      method: '',
      host: '',
      uri: '',
      user_agent: '',
      referrer: '',
      status: NaN,
      declared_type: '',
      true_type: '',
      request_bytes: NaN,
      response_bytes: NaN,
    };
    return { place: this.connection.here(), facts, login: undefined, headBytes: 0, open };
  }

  private beginBody(
    side: Side,
    exchange: Exchange,
    headers: Headers,
    length: number,
    fromClient: boolean,
    isRequest: boolean,
  ): void {
    if (length === 0) {
      exchange.facts[isRequest ? 'request_bytes' : 'response_bytes'] = 0;
      this.connection.httpWatcher?.end(fromClient);
      return this.settle(exchange);
    }
    const content = new Content(this.connection, headers, exchange.facts.uri, fromClient);
    side.message = { body: new Body(length, content), exchange, isRequest };
  }

  private endMessage(side: Side, reachedEnd: boolean): void {
    if (!side.message) return;
    const { body, exchange, isRequest } = side.message;
    side.message = undefined;
    const type = body.content.finish(reachedEnd);
    this.connection.httpWatcher?.end(side === this.client);
    const size = reachedEnd || body.content.size > 0 ? body.content.size : NaN;
    if (isRequest) exchange.facts.request_bytes = size;
    else {
      exchange.facts.response_bytes = size;
      exchange.facts.true_type = type;
    }
    this.settle(exchange);
  }

  private giveUpWaiting(kept: number): void {
    for (const exchange of this.unanswered.splice(0, this.unanswered.length - kept)) this.settle(exchange);
  }

  private settle(exchange: Exchange): void {
    if (--exchange.open > 0) return;
    this.connection.emit('http', exchange.place, exchange.facts);
    if (exchange.login) this.logins.settle(exchange.login, exchange.facts.status);
  }
}

export const http: StreamProtocol = {
  name: 'http',
  recognise: (bytes) =>
    startsResponse(bytes, 0, bytes.length)
      ? 'server'
      : line.read(bytes, 0, bytes.length)
        ? 'client'
        : undefined,
  open: (connection) => new HttpDecoder(connection),
};
