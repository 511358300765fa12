import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { words } from './format.tsx';

const KEY = 'remold-theme';

export function applyTheme(): string {
  return (document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? 'system');
}

export function ThemePicker(): VNode {
  const [theme, setTheme] = useState(applyTheme);
  const choose = (chosen: string): void => {
    localStorage.setItem(KEY, chosen);
    setTheme(applyTheme());
  };
  return (
    <select aria-label="Theme" value={theme} onChange={(event) => choose(event.currentTarget.value)}>
      {['system', 'light', 'dark'].map((each) => (
        <option key={each} value={each}>
          {words(each)} theme
        </option>
      ))}
    </select>
  );
}
