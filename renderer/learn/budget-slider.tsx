import type { ReactElement } from 'react';
import { formatShare } from '@shared/base/units';
import { DEFAULT_ALARM_BUDGET } from '@shared/methods/learning';
import { Slider } from '../widgets/fields';
import { choose, useChoices } from './study';

const BUDGETS = [
  ...new Set([0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, DEFAULT_ALARM_BUDGET]),
].sort((a, b) => a - b);

export function BudgetSlider(): ReactElement {
  const budget = useChoices((state) => state.budget);
  return (
    <Slider
      label="False-alarm budget"
      value={BUDGETS.indexOf(budget)}
      min={0}
      max={BUDGETS.length - 1}
      format={(at) => formatShare(BUDGETS[at])}
      onChange={(at) => choose({ budget: BUDGETS[at] })}
    />
  );
}
