import { sharedColumn } from '@shared/base/memory';
import { plural } from '@shared/base/units';
import type { SightingParameters } from '@shared/case/baselines';
import { parseAddress } from '@shared/network/addresses';
import { KeyIndex } from '../../../base/columns/key-index';
import { joinRows, selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import { addressWords } from '../../../traffic/address-book';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import type { Claim, Detector } from '../../kit/detector';
import { address, listed, over, endsOf } from '../../kit/words';

/** One other site's word is faint evidence, and may be mistaken or hostile. Each further site adds to it. */
const [FIRST_SITE_BITS, BITS_PER_DOUBLING] = [8, 5];
const MOST_NAMED_SOURCES = 5;

const bitsFor = (sites: number): number => FIRST_SITE_BITS + BITS_PER_DOUBLING * Math.log2(sites);

/** The sites that reported each outside address of this traffic, by address code. */
function reportersOf({ traffic, inside }: Scene, { sites }: SightingParameters): Map<number, string[]> {
  const reported = new KeyIndex();
  const names: string[][] = [];
  for (const { site, sources } of sites) {
    for (const words of sources.map(parseAddress)) {
      const own = words && (names[reported.add(...words)] ??= []);
      if (own && own.at(-1) !== site) own.push(site);
    }
  }
  const reporters = new Map<number, string[]>();
  for (let code = 1; code < traffic.addresses.count; code++) {
    const place = inside[code] ? -1 : reported.find(...addressWords(traffic.addresses, code));
    if (place >= 0) reporters.set(code, names[place]);
  }
  return reporters;
}

export interface SightingDetail {
  /** By site, how many of its sources this traffic has. */
  sighted: Map<string, number>;
}

interface Sighted {
  code: number;
  sites: string[];
  chosen: Rows;
  served: boolean;
}

/** The strongest sighting comes first. */
function describe(scene: Scene, sighted: Sighted[], identity: string): Claim {
  const [{ code, sites }] = sighted;
  const chosen = joinRows(sighted.map((one) => one.chosen));
  const flows = flowsOf(scene.behaviours, chosen).slice();
  const host = address(scene, code);
  const served = sighted.some((one) => one.served);
  const text = `${host} was reported as suspicious by ${plural(sites.length, 'other site')}: ${listed(sites)}.`;
  const bits = bitsFor(sites.length);
  return {
    identity,
    kind: 'sighting',
    flows,
    score: bits,
    bits,
    reasons: [{ text, bits }],
    title:
      sighted.length === 1
        ? `${host} was also seen at ${plural(sites.length, 'other site')}`
        : `${plural(sighted.length, 'outside host')} were also seen at other sites`,
    why: `${plural(flows.length, 'flow')}${over(scene, flows)}, ${served ? 'of which some were answered' : 'none of them answered'}. ${text}`,
    couldAlsoBe:
      'A research scanner or crawler that visits everyone, or an address that has changed hands since.',
    checkNext: [
      'Ask the other sites what it did there.',
      'See which inside hosts answered it, and with how much.',
    ],
    severity: served ? 'medium' : 'low',
    comparison: null,
    subject: host,
    filter: sighted.length === 1 ? `host = ${host}` : endsOf(scene, chosen).filter,
  };
}

export const sightingDetector: Detector<null, SightingParameters, SightingDetail> = {
  id: 'sighting',
  version: 1,
  title: 'Seen at other sites',
  description: 'Flags outside hosts that the summaries of other sites name as suspicious.',
  unit: 'bits',
  family: 'sighting',
  needs: ['addresses'],
  defaults: { sites: [] },
  learn: () => null,

  score(scene, { parameters }) {
    if (parameters.sites.length === 0) return { abstains: 'no site summary has been imported' };
    const { census, behaviours, traffic } = scene;
    const reporters = reportersOf(scene, parameters);
    const sourceOf = (behaviour: BehaviourId): number =>
      reporters.has(census.src[behaviour]) ? census.src[behaviour] : census.dst[behaviour];
    const sighted = splitRows(
      selectRows(behaviours.count, (behaviour) => reporters.has(sourceOf(behaviour))),
      1,
      sourceOf,
    )
      .map((chosen): Sighted => {
        const code = sourceOf(chosen[0]);
        return {
          code,
          sites: reporters.get(code) ?? [],
          chosen,
          served: chosen.some(
            (behaviour) => census.served[behaviour] > 0 && census.dstPackets[behaviour] > 0,
          ),
        };
      })
      .sort((a, b) => b.sites.length - a.sites.length);

    const flowScores = sharedColumn(Float32Array, traffic.flows.count);
    for (const { chosen, sites } of sighted)
      for (const flow of flowsOf(behaviours, chosen)) flowScores[flow] = bitsFor(sites.length);
    const named = sighted.filter(({ served }) => served).slice(0, MOST_NAMED_SOURCES);
    const others = sighted.filter((one) => !named.includes(one));
    const claims = named.map((one) => describe(scene, [one], `sighting ${address(scene, one.code)}`));
    if (others.length > 0) claims.push(describe(scene, others, 'sighting of others'));
    const perSite = new Map<string, number>();
    for (const site of sighted.flatMap(({ sites }) => sites)) perSite.set(site, (perSite.get(site) ?? 0) + 1);
    return { flowScores, threshold: FIRST_SITE_BITS, claims, detail: { sighted: perSite } };
  },
};

declare module '../../kit/detector' {
  interface Details {
    sighting: SightingDetail;
  }
}
