import type { ModelPrice, Price } from '#shared/contract/models';
import { Failure } from '#shared/failure';
import type { Foundation } from '../../foundation';
import { parseModel } from '../providers/routing';

/** The prices that the user gave, by `provider/name` or `provider/*`. */
export interface GivenPrices {
  all(): ModelPrice[];
  find(model: string): Price | undefined;
  set(price: ModelPrice): void;
  remove(model: string): void;
}

type Row = { model: string; input: number; output: number; cached: number | null; cacheWrite: number | null };

const SELECT = 'SELECT model, input, output, cached, cache_write AS cacheWrite FROM model_prices';

const toPrice = ({ cached, cacheWrite, ...row }: Row): ModelPrice => ({
  ...row,
  ...(cached !== null && { cached }),
  ...(cacheWrite !== null && { cacheWrite }),
});

/** A provider may go by two names. */
function usualName(model: string): string {
  const { provider, name } = parseModel(model.trim(), 'The model');
  return `${provider.id}/${name}`;
}

export function createGivenPrices({ db, events }: Pick<Foundation, 'db' | 'events'>): GivenPrices {
  function find(model: string): Price | undefined {
    const row = db.get<Row>(`${SELECT} WHERE model = ?`, model);
    return row && toPrice(row);
  }

  return {
    find,
    all: () => db.all<Row>(`${SELECT} ORDER BY model`).map(toPrice),
    set({ model, input, output, cached = null, cacheWrite = null }) {
      db.run(
        'INSERT OR REPLACE INTO model_prices (model, input, output, cached, cache_write) VALUES (?, ?, ?, ?, ?)',
        ...[usualName(model), input, output, cached, cacheWrite],
      );
      events.changed('models');
    },
    remove(model) {
      const name = usualName(model);
      if (!find(name)) throw new Failure('not_found', `No price was given for ${name}.`);
      db.run('DELETE FROM model_prices WHERE model = ?', name);
      events.changed('models');
    },
  };
}
