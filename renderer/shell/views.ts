import {
  BellOff,
  Binary,
  BookMarked,
  Boxes,
  ChartSpline,
  ClipboardList,
  Database,
  FileText,
  GitFork,
  Grid3x3,
  HeartPulse,
  History,
  ListTree,
  NotebookPen,
  Radar,
  Rows3,
  Server,
  Shapes,
  type LucideIcon,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { BaselineView } from '../baseline/baseline-view';
import { CaptureView } from '../capture/capture-view';
import { ClustersView } from '../clusters/clusters-view';
import { EvaluateView } from '../evaluate/evaluate-view';
import { FindingsView } from '../findings/findings-view';
import { FlowsView } from '../flows/flows-view';
import { HostsView } from '../hosts/hosts-view';
import { InventoryView } from '../inventory/inventory-view';
import { LearnView } from '../learn/learn-view';
import { MapView } from '../map/map-view';
import { NotesView } from '../notes/notes-view';
import { PatternsView } from '../patterns/patterns-view';
import { PayloadsView } from '../payloads/payloads-view';
import { ReportView } from '../report/report-view';
import { RulesView } from '../rules/rules-view';
import { SimplicityView } from '../simplicity/simplicity-view';
import { SqlView } from '../sql/sql-view';
import type { ViewId } from '../stores/selection';
import { SuppressionsView } from '../suppressions/suppressions-view';

export const GROUPS = ['Explore', 'Methods', 'Case'] as const;

interface ViewEntry {
  title: string;
  group: (typeof GROUPS)[number];
  icon: LucideIcon;
  component: ComponentType;
}

export const VIEWS: Record<ViewId, ViewEntry> = {
  findings: { title: 'Findings', group: 'Explore', icon: Radar, component: FindingsView },
  map: { title: 'IP map', group: 'Explore', icon: Grid3x3, component: MapView },
  clusters: { title: 'Clusters', group: 'Explore', icon: Boxes, component: ClustersView },
  hosts: { title: 'Hosts', group: 'Explore', icon: Server, component: HostsView },
  flows: { title: 'Flows', group: 'Explore', icon: Rows3, component: FlowsView },
  inventory: { title: 'Inventory', group: 'Explore', icon: ClipboardList, component: InventoryView },
  sql: { title: 'SQL', group: 'Explore', icon: Database, component: SqlView },
  simplicity: { title: 'Simplicity', group: 'Methods', icon: ListTree, component: SimplicityView },
  payloads: { title: 'Payloads', group: 'Methods', icon: Binary, component: PayloadsView },
  patterns: { title: 'Patterns', group: 'Methods', icon: Shapes, component: PatternsView },
  learn: { title: 'Learn', group: 'Methods', icon: GitFork, component: LearnView },
  evaluate: { title: 'Evaluate', group: 'Methods', icon: ChartSpline, component: EvaluateView },
  capture: { title: 'Capture', group: 'Case', icon: HeartPulse, component: CaptureView },
  baseline: { title: 'Baseline', group: 'Case', icon: History, component: BaselineView },
  rules: { title: 'Rules', group: 'Case', icon: BookMarked, component: RulesView },
  suppressions: { title: 'Suppressed', group: 'Case', icon: BellOff, component: SuppressionsView },
  notes: { title: 'Notes', group: 'Case', icon: NotebookPen, component: NotesView },
  report: { title: 'Report', group: 'Case', icon: FileText, component: ReportView },
};
