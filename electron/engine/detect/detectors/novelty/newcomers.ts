import type { Newcomer, NoveltyKind, NoveltyList } from '@shared/case/baselines';
import { allOf, quote } from '@shared/filter/write';
import { ABSENT, protocolName } from '@shared/network/protocols';
import { membersOf } from '../../../base/columns/groups';
import { KeyIndex } from '../../../base/columns/key-index';
import { portOf, protoOf } from '../../../network/ports';
import type { Scene } from '../../../traffic/behaviours/scene';
import { textAt } from '../../../traffic/text-dictionary';
import { address, serviceWords } from '../../kit/words';

const MOST_LISTED = 500;

export function labelOf(scene: Scene, kind: NoveltyKind, code: number, service: number): string {
  if (kind === 'ports') return serviceWords(service);
  if (kind === 'domains') return textAt(scene.parties.names, code);
  return kind === 'services' ? `${address(scene, code)} ${serviceWords(service)}` : address(scene, code);
}

function filterOf(scene: Scene, kind: NoveltyKind, code: number, service: number): string {
  if (kind === 'domains') return `party under ${quote(labelOf(scene, kind, code, service))}`;
  const host = address(scene, code);
  if (kind === 'visitors') return `src = ${host}`;
  if (kind === 'hosts') return `host = ${host}`;
  if (kind === 'peers') return `dst = ${host}`;
  const [proto, port] = [protoOf(service), portOf(service)];
  return allOf(
    kind === 'services' ? `dst = ${host}` : 'outbound',
    proto === ABSENT ? '' : `proto = ${protocolName(proto)}`,
    port === ABSENT ? '' : `dport = ${port}`,
  );
}

/** Counts the members of one kind, and the traffic of the new ones. */
export class Newcomers {
  private readonly present = new KeyIndex();
  private readonly fresh = new KeyIndex();
  private readonly flows: number[] = [];
  private readonly bytes: number[] = [];
  private readonly firstFlow: number[] = [];

  constructor(
    private readonly scene: Scene,
    private readonly kind: NoveltyKind,
  ) {}

  count(behaviour: number, code: number, service: number, isNew: boolean): void {
    this.present.add(code, service);
    if (!isNew) return;
    const { census, behaviours } = this.scene;
    const [place, flows] = [this.fresh.add(code, service), membersOf(behaviours, behaviour)];
    this.flows[place] = (this.flows[place] ?? 0) + flows.length;
    this.bytes[place] = (this.bytes[place] ?? 0) + census.srcBytes[behaviour] + census.dstBytes[behaviour];
    this.firstFlow[place] ??= flows[0];
  }

  /** Where most things are new, as with the web sites that people visit, being new says nothing. */
  get bits(): number {
    return Math.log2((this.present.size + 1) / Math.max(1, this.fresh.size));
  }

  get list(): NoveltyList {
    const { scene, kind, fresh } = this;
    const { flows, texts } = scene.traffic;
    const busiest = Uint32Array.from(this.flows.keys()).sort(
      (a, b) => this.flows[b] - this.flows[a] || a - b,
    );
    const items = Array.from(busiest.subarray(0, MOST_LISTED), (place): Newcomer => {
      const [code, service, first] = [
        fresh.words[4 * place],
        fresh.words[4 * place + 1],
        this.firstFlow[place],
      ];
      const protocol = textAt(texts, flows.service[first]);
      return {
        label: labelOf(scene, kind, code, service),
        // The name in a lookup is the question, not the server's own.
        name:
          kind === 'hosts' || kind === 'domains'
            ? ''
            : kind === 'peers' && protocol !== 'dns'
              ? textAt(texts, flows.name[first])
              : protocol,
        filter: filterOf(scene, kind, code, service),
        firstSeen: flows.start[first],
        flows: this.flows[place],
        bytes: this.bytes[place],
      };
    });
    return { present: this.present.size, fresh: fresh.size, items };
  }
}
