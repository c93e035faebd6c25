import { UserError } from '@shared/base/errors';
import { shown } from '@shared/filter/values';
import { OF_REQUEST, PAYLOAD, subjectsOf, type Subject } from './buffers';
import { ChainBuilder } from './chain-builder';
import { dialectShown, usualDialect } from './dialect';
import { numberOf } from './numbers';
import { DESCRIPTIVE, listOf, splitOptions, Unsupported, type Option } from './options';
import { packetTest } from './packet-tests';
import { parseHeader, serviceName, SERVICES } from './parse-header';
import type { Dialect, Rate, Scope, Signature } from './signature';
import { LONGEST_RULE } from './variables';

/** Other generators below this are code within Snort, for which the rule only stands. */
const FIRST_OWN_GENERATOR = 1_000_000;
const SENDERS = new Map<string, Scope['sender']>([
  ['to_server', 'client'],
  ['from_client', 'client'],
  ['to_client', 'server'],
  ['from_server', 'server'],
]);
/** What is kept of earlier rules stays below this. */
const MOST_KEPT = 100_000;

const scopes = new Map<string, Scope>();
const signatures = new Map<string, Signature>();

/** `threshold` and `detection_filter`. Undefined where only the number of alerts is limited. */
function rateOf(name: string, value: string): Rate | undefined {
  const words = new Map(listOf(value).map((entry) => entry.split(/\s+/) as [string, string]));
  const [count, seconds] = ['count', 'seconds'].map((word) =>
    numberOf(words.get(word) ?? '', `${name}'s ${word}`),
  );
  if (name === 'detection_filter') return { track: words.get('track') ?? '', count: count + 1, seconds };
  const limitsOnly = words.get('type') === 'limit' || count <= 1;
  return limitsOnly ? undefined : { track: words.get('track') ?? '', count, seconds };
}

class SignatureBuilder {
  private readonly parts: Omit<Signature, 'scope' | 'subjects' | 'chains'> = {
    packetTests: [],
    bitTests: [],
    bitChanges: [],
    isSilent: false,
    rate: undefined,
  };
  private readonly chains: ChainBuilder;
  private readonly narrowing: Partial<Scope> = {};
  private onlyPackets: boolean;

  constructor(
    private readonly header: string,
    private readonly dialect: Dialect,
  ) {
    this.chains = new ChainBuilder(dialect);
    this.onlyPackets = header.includes(' tcp-pkt ');
  }

  add({ name, value }: Option): void {
    const { parts, narrowing } = this;
    if (DESCRIPTIVE.has(name) || this.chains.add(name, value)) return;
    if (name === 'flow') for (const word of listOf(value)) this.addFlow(word);
    else if (name === 'flowbits') this.addBits(value);
    else if (name === 'noalert') parts.isSilent = true;
    else if (name === 'service') narrowing.servicesOverPorts = listOf(value).map(serviceName);
    else if (name === 'threshold' || name === 'detection_filter')
      parts.rate = rateOf(name, value) ?? parts.rate;
    else if (name === 'app-layer-protocol' && SERVICES.includes(serviceName(value)))
      narrowing.service = serviceName(value);
    else if (name === 'gid') {
      if (value !== '1' && !(Number(value) >= FIRST_OWN_GENERATOR)) throw new Unsupported([`gid:${value}`]);
    } else {
      const test = packetTest(name, value, this.dialect);
      if (!test) throw new Unsupported([name]);
      parts.packetTests.push(test);
    }
  }

  finish(): Signature {
    const { parts, narrowing, header } = this;
    const chains = this.chains.finish();
    const subjects = this.subjectsFor(chains.map(({ buffer }) => buffer));
    const readsHttp = subjects.includes('request') || subjects.includes('response');
    if (readsHttp && this.dialect === 'snort3') narrowing.servicesOverPorts ??= ['http'];

    const key = header + JSON.stringify(narrowing);
    if (scopes.size === MOST_KEPT) scopes.clear();
    const scope = scopes.get(key) ?? { ...parseHeader(header), ...narrowing };
    scopes.set(key, scope);
    return { scope, subjects, chains, ...parts };
  }

  private subjectsFor(buffers: string[]): Subject[] {
    const { packetTests, bitTests, bitChanges, rate } = this.parts;
    const decoded = buffers.filter((buffer) => !buffer.startsWith(PAYLOAD));
    if (decoded.length === 0) {
      if (buffers.length > 0)
        return packetTests.length > 0 || this.onlyPackets ? ['packet'] : ['packet', 'turn'];
      return packetTests.length + bitTests.length + bitChanges.length > 0 || rate ? ['packet'] : [];
    }
    const shared = buffers
      .map(subjectsOf)
      .reduce((some, others) => some.filter((each) => others.includes(each)));
    if (packetTests.length > 0 || shared.length === 0)
      throw new Unsupported(['a mix of unlike buffers or packet tests']);
    if (shared.includes('file')) return shared.includes('response') ? ['file', 'response'] : shared;
    const { sender } = this.narrowing;
    const asksOfRequest = decoded.some((buffer) => subjectsOf(buffer) === OF_REQUEST);
    if (shared.length === 1 || (!sender && !asksOfRequest)) return shared;
    return [sender === 'server' ? 'response' : 'request'];
  }

  private addFlow(word: string): void {
    const { narrowing } = this;
    const sender = SENDERS.get(word);
    if (sender && sender !== (narrowing.sender ??= sender))
      throw new UserError('Its flow goes both to the server and to the client.');
    if (word === 'established') narrowing.established = true;
    else if (word === 'no_stream') this.onlyPackets = true;
    else if (!sender && word !== 'stateless' && word !== 'only_stream')
      throw new Unsupported([`flow:${word}`]);
  }

  private addBits(value: string): void {
    const { parts } = this;
    const [verb, names = ''] = listOf(value);
    const all = names.split('&').map((each) => each.split('|').map((bit) => bit.trim()));
    if (verb === 'noalert') parts.isSilent = true;
    else if (names === '') throw new UserError(`Its flowbits ${shown(verb)} names no bit.`);
    else if (verb === 'isset' || verb === 'isnotset')
      for (const bits of all) parts.bitTests.push({ bits, isSet: verb === 'isset' });
    else if (['set', 'unset', 'toggle'].includes(verb))
      for (const bit of all.flat()) parts.bitChanges.push({ change: verb, bit });
    else throw new Unsupported([`flowbits:${verb}`]);
  }
}

export interface SplitRule {
  header: string;
  options: Option[];
}

export function splitRule(text: string): SplitRule {
  if (text.length > LONGEST_RULE) throw new UserError('It is too long.');
  const bracket = text.indexOf('(');
  if (bracket < 0) return { header: text, options: [] };
  return { header: text.slice(0, bracket), options: splitOptions(text.slice(bracket + 1)) };
}

/** Refuses, saying why, any rule that it cannot honour in full: dropping an option would widen it. */
export function signatureOf({ header, options }: SplitRule, dialect: Dialect): Signature {
  const builder = new SignatureBuilder(header, dialect);
  const needs = new Set<string>();
  for (const option of options) {
    try {
      builder.add(option);
    } catch (error) {
      if (error instanceof Unsupported) needs.add(error.needs[0]);
      // What follows an unknown option may rest on it.
      else if (needs.size === 0 || !(error instanceof UserError)) throw error;
    }
  }
  if (needs.size === 0) return builder.finish();
  // A fault of its header says more.
  parseHeader(header);
  throw new Unsupported([...needs]);
}

/** A set that is matched on the thread that read it is parsed only once. */
export function remember(text: string, signature: Signature): void {
  if (signatures.size < MOST_KEPT) signatures.set(text, signature);
}

export function parseSignature(text: string): Signature {
  const known = signatures.get(text);
  if (known) return known;
  const rule = splitRule(text);
  return signatureOf(rule, dialectShown(rule.header, rule.options) ?? usualDialect(rule.header));
}
