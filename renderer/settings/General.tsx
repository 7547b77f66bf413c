import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { THEMES, type Theme } from '#shared/themes';
import { api } from '../api/client';
import { CopyButton } from '../ui/CopyButton';
import { Select } from '../ui/Input';
import { Loaded } from '../ui/States';
import { setTheme, useTheme } from '../window/theme';
import { Row, Rows, SettingsSection } from './Section';

const THEME_LABELS: Record<Theme, string> = { system: 'Same as the system', light: 'Light', dark: 'Dark' };

export function Appearance(): ReactNode {
  const { theme } = useTheme();
  return (
    <SettingsSection title="Appearance">
      <Rows>
        <Row label="Theme">
          <Select
            aria-label="Theme"
            className="w-48"
            value={theme}
            onChange={(event) => setTheme(event.target.value as Theme)}
          >
            {THEMES.map((choice) => (
              <option key={choice} value={choice}>
                {THEME_LABELS[choice]}
              </option>
            ))}
          </Select>
        </Row>
      </Rows>
    </SettingsSection>
  );
}

export function About(): ReactNode {
  const info = useQuery(api.system.info.queryOptions());
  return (
    <SettingsSection title="This installation">
      <Loaded query={info}>
        {({ version, dataFolder }) => (
          <Rows>
            <Row label="Version">
              <span className="text-muted tabular-nums">{version}</span>
            </Row>
            <Row label="Data folder" detail={<span className="font-mono">{dataFolder}</span>}>
              <CopyButton text={dataFolder} label="Copy the path" />
            </Row>
          </Rows>
        )}
      </Loaded>
    </SettingsSection>
  );
}
