/** The tables that HTML and Markdown both draw from a report's data. */
import { formatTime } from '@shared/base/time';
import { capitalised } from '@shared/base/units';
import { onlyFirst, MOST_ROWS } from './gather/long-tables';
import { KIND_WORDS } from './gather/matters';
import type { Indicator, Report, ReportSection, ReportTable } from './report';

const INDICATOR_TYPES: Record<Indicator['type'], string> = {
  domain: 'Domain',
  url: 'URL',
  ipv4: 'Address',
  ipv6: 'Address',
  sha256: 'SHA-256',
};

/** Leaves out the columns that are empty in every row. */
function tableOf(header: string[], rows: string[][]): ReportTable {
  const isUsed = (_: string, at: number): boolean => rows.some((row) => row[at] !== '');
  return { header: header.filter(isUsed), rows: rows.map((row) => row.filter(isUsed)) };
}

export function hostsSection({ hosts }: Report): ReportSection {
  return {
    title: 'Affected hosts',
    lead: `Inside hosts that play a part in what is told below.${onlyFirst(hosts.length)}`,
    table: tableOf(
      ['Name', 'Address', 'Hardware address', 'User', 'Status', 'Findings'],
      hosts
        .slice(0, MOST_ROWS)
        .map(({ names, address, mac, users, severity, verdict, findings }) => [
          names.join('\n'),
          address,
          mac,
          users.join('\n'),
          verdict ? 'Attack' : capitalised(severity),
          findings.join(', '),
        ]),
    ),
  };
}

export function indicatorsSection({ indicators, timeZone }: Report): ReportSection {
  const caution = indicators.some(({ confirmed }) => !confirmed) ? ' Confirm one before you block it.' : '';
  return {
    title: 'Indicators',
    lead: `The outside parties and the files in what happened.${caution}${onlyFirst(indicators.length)}`,
    table: tableOf(
      ['Kind', 'Indicator', 'How it was seen', 'First seen', 'Status', 'Findings'],
      indicators
        .slice(0, MOST_ROWS)
        .map(({ type, value, about, span, confirmed, findings }) => [
          INDICATOR_TYPES[type],
          value,
          about,
          span ? formatTime(span.start, timeZone, 'minute') : '',
          confirmed ? 'Attack' : 'Unconfirmed',
          findings.join(', '),
        ]),
    ),
  };
}

export function notesSection({ notes }: Report): ReportSection {
  return {
    title: 'Further notes',
    lead: 'What the analyst noted on hosts, clusters, flows, times, and findings that are not listed above.',
    table: tableOf(
      ['On', 'Verdict', 'Tags', 'Note'],
      notes.map(({ kind, title, name, verdict, tags, note }) => [
        `${KIND_WORDS[kind]}: ${name ? `${name} (${title})` : title}`,
        capitalised(verdict ?? ''),
        tags.join(', '),
        note,
      ]),
    ),
  };
}
