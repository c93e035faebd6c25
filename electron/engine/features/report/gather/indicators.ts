import type { TimeRange } from '@shared/base/time';
import { formatBytes } from '@shared/base/units';
import { annotationOf } from '@shared/case/casework';
import { techniquesOf } from '@shared/findings/techniques';
import { parseAddress } from '@shared/network/addresses';
import { splitRows, tallyValues, type Rows } from '../../../base/columns/rows';
import { address, lifetime, serviceWords } from '../../../detect/kit/words';
import { domainOf } from '../../../network/domains';
import { MASK, maskUri } from '../../../network/masking';
import { DNS, serviceOf } from '../../../network/ports';
import { WAY } from '../../../traffic/behaviours/parties';
import type { Scene } from '../../../traffic/behaviours/scene';
import { SIDE } from '../../../traffic/sides';
import { textAt } from '../../../traffic/text-dictionary';
import type { Assessed } from '../../kit/analysis';
import { insideNamesOf, isInsideName } from '../redact/inside-names';
import type { Indicator } from '../report';
import { eventsOfFlows } from './events-of-flows';
import { isAttack, type Matter } from './matters';
import { urlOf } from './particulars';

/** With more than this, they are the sources of a flood or the like. What the analyst has judged may have more. */
const [FEW, FEW_IF_JUDGED] = [5, 100];
const HASHED_FILES = ['program', 'script', 'archive', 'document'];
const DOMAIN_NAME = /^(?:[\w-]{1,63}\.)+[a-z][a-z\d-]{1,62}$/;
const ORDER: Indicator['type'][] = ['domain', 'url', 'ipv4', 'ipv6', 'sha256'];

interface Sighting extends Pick<Indicator, 'type' | 'value' | 'about'> {
  flows: Rows;
}

const serviceAt = ({ traffic: { flows } }: Scene, flow: number): number =>
  serviceOf(flows.proto[flow], flows.dport[flow]);

function addresses(scene: Scene, { flows: rows, finding }: Matter, few: number): Sighting[] {
  const { src, dst, name } = scene.traffic.flows;
  const isOnlyTheWay = (flow: number): boolean =>
    scene.parties.isWellKnown[scene.parties.of[flow]] === 1 ||
    scene.parties.way[flow] === WAY.proxy ||
    (name[flow] !== 0 && DNS.has(serviceAt(scene, flow)));
  // Neither an inside host's victims, nor its resolver, nor a large service's servers are signs of an intruder.
  const reached =
    finding?.stage === 'outbound-scan' ? rows.subarray(0, 0) : rows.filter((flow) => !isOnlyTheWay(flow));
  return (
    [
      [src, rows],
      [dst, reached],
    ] as const
  ).flatMap(([end, own]) => {
    const outside = own.filter((flow) => end[flow] !== 0 && scene.sides[end[flow]] === SIDE.outside);
    if (tallyValues(outside, end).distinct > few) return [];
    return splitRows(outside, 1, end).map((flows): Sighting => {
      const value = address(scene, end[flows[0]]);
      const { distinct, commonest } = tallyValues(flows, (flow) => serviceAt(scene, flow));
      const service = distinct === 1 ? ` on ${serviceWords(commonest[0])}` : '';
      return {
        type: value.includes(':') ? 'ipv6' : 'ipv4',
        value,
        about: `${end === src ? 'Connected' : 'Contacted'}${service}`,
        flows,
      };
    });
  });
}

/** A few names say where the traffic went. More say so only by their domains, as in a tunnel. */
function domains(scene: Scene, rows: Rows, few: number): Sighting[] {
  const [{ flows }, { parties }] = [scene.traffic, scene];
  const inside = insideNamesOf(scene);
  const named = splitRows(rows, 1, parties.of)
    .map((own) => ({ name: textAt(parties.names, parties.of[own[0]]), own }))
    .filter(({ name }) => DOMAIN_NAME.test(name) && !name.endsWith('.arpa') && !isInsideName(inside, name));
  const shorten = named.length > FEW ? domainOf : (name: string): string => name;
  if (new Set(named.map(({ name }) => shorten(name))).size > few) return [];
  return named.map(({ name, own }) => ({
    type: 'domain',
    value: shorten(name),
    about: DNS.has(serviceAt(scene, own[0]))
      ? 'Looked up'
      : parties.isWellKnown[parties.of[own[0]]]
        ? 'A large service, in ordinary use too'
        : `Asked for ${parties.way[own[0]] === WAY.proxy ? 'through' : 'at'} ${address(scene, flows.dst[own[0]])}`,
    flows: own,
  }));
}

/** Without their queries, whose values may be secret. */
function urls(scene: Scene, rows: Rows, few: number): Sighting[] {
  const { traffic } = scene;
  const { http, texts } = traffic.events;
  const inside = insideNamesOf(scene);
  const found = splitRows(eventsOfFlows(http, rows, traffic.flows.count), 1, http.host, http.uri).flatMap(
    (own): Sighting | [] => {
      const server = traffic.flows.dst[http.flow[own[0]]];
      const value = maskUri(urlOf(traffic, own[0], address(scene, server)).split(/[?#]/)[0]);
      const url = URL.canParse(value) && !value.includes(MASK) ? new URL(value) : undefined;
      if (url?.protocol !== 'http:' || isInsideName(inside, url.hostname)) return [];
      if (parseAddress(url.hostname.replace(/[[\]]/g, '')) && scene.sides[server] !== SIDE.outside) return [];
      return {
        type: 'url',
        value: url.href,
        about: `Requested by ${textAt(texts, http.method[own[0]])}`,
        flows: own.map((row) => http.flow[row]).sort(),
      };
    },
  );
  return new Set(found.map(({ value }) => value)).size > 2 * few ? [] : found;
}

function hashes({ traffic: { events, flows }, sides }: Scene, rows: Rows, few: number): Sighting[] {
  const { file, texts } = events;
  const whole = eventsOfFlows(file, rows, flows.count).filter((row) => {
    const type = textAt(texts, file.type[row]);
    // What an inside host sends may be stolen, and is then no sign of the thief. A program is one wherever it goes.
    const isOwn = sides[(file.upload[row] ? flows.src : flows.dst)[file.flow[row]]] === SIDE.inside;
    return (
      file.complete[row] &&
      file.sha256[row] &&
      (type === 'program' || (!isOwn && HASHED_FILES.includes(type)))
    );
  });
  return splitRows(whole, 1, file.sha256)
    .slice(0, 2 * few)
    .map((own) => ({
      type: 'sha256',
      value: textAt(texts, file.sha256[own[0]]),
      about: `A file of ${formatBytes(file.size[own[0]])} (${textAt(texts, file.type[own[0]])})`,
      flows: own.map((row) => file.flow[row]).sort(),
    }));
}

function spanOf(scene: Scene, flows: Rows, earlier: TimeRange | null): TimeRange | null {
  if (!scene.traffic.provides.times) return null;
  const start = scene.traffic.flows.start[flows[0]];
  const end = start + lifetime(scene, flows);
  return { start: Math.min(start, earlier?.start ?? start), end: Math.max(end, earlier?.end ?? end) };
}

/** The outside parties and the files of serious matters: first those that were judged an attack. */
export function gatherIndicators({ scene, work }: Assessed, matters: Matter[]): Indicator[] {
  const indicators = new Map<string, Indicator>();
  for (const matter of matters.filter(({ isSerious, isBroad }) => isSerious && !isBroad)) {
    const few = isAttack(matter) ? FEW_IF_JUDGED : FEW;
    const outbound =
      matter.finding?.stage === 'outbound-scan'
        ? matter.flows.subarray(0, 0)
        : matter.flows.filter((flow) => scene.sides[scene.traffic.flows.src[flow]] === SIDE.inside);
    const sightings = [
      ...addresses(scene, matter, few),
      ...domains(scene, outbound, few),
      ...urls(scene, outbound, few),
      ...hashes(scene, matter.flows, few),
    ];
    for (const { flows, ...sighting } of sightings) {
      if (annotationOf(work, 'host', sighting.value)?.verdict === 'benign') continue;
      const known = indicators.get(sighting.value);
      const { rank, finding } = matter;
      indicators.set(sighting.value, {
        ...sighting,
        ...known,
        confirmed: !!known?.confirmed || isAttack(matter),
        span: spanOf(scene, flows, known?.span ?? null),
        findings: [...new Set([...(known?.findings ?? []), ...(rank ? [rank] : [])])],
        techniques: [...new Set([...(known?.techniques ?? []), ...(finding ? techniquesOf(finding) : [])])],
      });
    }
  }
  return [...indicators.values()].sort(
    (a, b) => +b.confirmed - +a.confirmed || ORDER.indexOf(a.type) - ORDER.indexOf(b.type),
  );
}
