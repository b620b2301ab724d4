import { computed, effect, signal } from '@preact/signals';
import { preference } from '../preference';
import './theme.css';

const theme = preference<'system' | 'light' | 'dark'>('theme', 'system');

const systemQuery = matchMedia('(prefers-color-scheme: dark)');
const systemDark = signal(systemQuery.matches);
systemQuery.onchange = () => (systemDark.value = systemQuery.matches);

/** A canvas reads this to know when to look up its colours again. */
export const dark = computed(() => (theme.value === 'system' ? systemDark.value : theme.value === 'dark'));

export function toggleTheme(): void {
  const wantDark = !dark.value;
  theme.value = wantDark === systemDark.value ? 'system' : wantDark ? 'dark' : 'light';
}

effect(() => {
  document.documentElement.dataset.theme = dark.value ? 'dark' : 'light';
});
