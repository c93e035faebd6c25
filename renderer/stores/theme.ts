import { useMemo } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Theme } from '@shared/api/host';
import { host } from '../engine/connection';

export const useTheme = create(persist(() => ({ theme: 'system' as Theme }), { name: 'theme' }));

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const useScheme = create(() => ({ dark: false }));

function applyTheme(): void {
  const { theme } = useTheme.getState();
  host.setTheme(theme);
  const dark = theme === 'system' ? systemIsDark.matches : theme === 'dark';
  document.documentElement.style.colorScheme = dark ? 'dark' : 'light';
  useScheme.setState({ dark });
}

applyTheme();
useTheme.subscribe(applyTheme);
systemIsDark.addEventListener('change', applyTheme);

export interface Palette {
  dark: boolean;
  /** A design token, such as "flagged", as a colour that a canvas understands. */
  color(token: string): string;
}

/** A new object whenever the theme changes. */
export function usePalette(): Palette {
  const dark = useScheme((state) => state.dark);
  return useMemo(() => {
    const known = new Map<string, string>();
    const resolve = (token: string): string => {
      const probe = document.body.appendChild(document.createElement('i'));
      probe.style.color = `var(--${token})`;
      const { color } = getComputedStyle(probe);
      probe.remove();
      known.set(token, color);
      return color;
    };
    return { dark, color: (token) => known.get(token) ?? resolve(token) };
  }, [dark]);
}
