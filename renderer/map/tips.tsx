import type { ReactElement } from 'react';
import type { MapPin, MapSide, RegionSource, Totals } from '@shared/api/map';
import { formatTime } from '@shared/base/time';
import { formatBits, formatBytes, formatCount, plural } from '@shared/base/units';
import { registrationOf } from '@shared/network/address-registry';
import { formatBlock, type Network } from '@shared/network/addresses';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import { SeverityBadge } from '../widgets/badge';
import { useMapQuery } from './choices';

const MOST_FINDINGS = 4;

export function describeSource({ type, builtAt, isOwn }: RegionSource): string {
  return `${isOwn ? `Your ${type}` : type} of ${formatTime(builtAt, 'UTC').slice(0, 10)}`;
}

export function TotalsText({
  totals: { hosts, flows, failures, bytes, surprise },
}: {
  totals: Totals;
}): ReactElement {
  if (flows === 0) return <p>No flows</p>;
  const facts = [
    hosts > 1 && plural(hosts, 'host'),
    `${plural(flows, 'flow')}${failures > 0 ? `, ${failures === flows ? 'all' : formatCount(failures)} failed` : ''}`,
    formatBytes(bytes),
    surprise >= 1 && `up to ${formatBits(surprise)}`,
  ];
  return <p>{facts.filter(Boolean).join(' · ')}</p>;
}

/** Give it the block as its key, so that it never shows the figures of the one before. */
export function BlockTip({
  block,
  side,
  findings = [],
}: {
  block: Network;
  side: MapSide;
  findings?: MapPin['findings'];
}): ReactElement {
  const [text, query] = [formatBlock(block), useMapQuery()];
  const { data } = useEngine(async () => {
    const lit = await api.mapBlock(query, side, text);
    if (lit.hosts > 0) return { ...lit, isLit: true };
    return {
      ...(await api.mapBlock({ ...query, filter: query.context, during: null }, side, text)),
      isLit: false,
    };
  }, [query, side, text]);
  const only = data?.hosts === 1 ? data.busiest.at(0) : undefined;
  const regions = only ? Object.values(data?.regions ?? {}).filter((region) => region?.key) : [];
  const whereabouts = [registrationOf(block)?.name, ...regions.map(({ name }) => name)];
  return (
    <>
      <b>{only?.address ?? text}</b> {only?.name}
      <p className="faint">{whereabouts.filter(Boolean).join(' · ')}</p>
      {data && <TotalsText totals={data} />}
      {findings.slice(0, MOST_FINDINGS).map(({ key, title, severity }) => (
        <p key={key}>
          <SeverityBadge severity={severity} /> {title}
        </p>
      ))}
      {data && !data.isLit && data.hosts > 0 && (
        <p className="faint">None is selected or in the time shown.</p>
      )}
      {!only &&
        data?.busiest.map(({ address, name, flows }) => (
          <p key={address} className="row soft">
            <span className="grow ellipsis">
              {address} <span className="faint">{name}</span>
            </span>
            <span className="number">{formatCount(flows)}</span>
          </p>
        ))}
    </>
  );
}
