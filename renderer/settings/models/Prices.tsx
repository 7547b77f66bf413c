import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ModelPrice, ModelSettings } from '#shared/contract/models';
import { formatPrice } from '#shared/format-cost';
import { useAction } from '../../api/action';
import { api } from '../../api/client';
import { Button, IconButton } from '../../ui/Button';
import { Row, Rows, SettingsSection } from '../Section';
import { PriceDialog } from './PriceDialog';

export function Prices({ settings: { prices, providers } }: { settings: ModelSettings }): ReactNode {
  const [editing, setEditing] = useState<{ price?: ModelPrice }>();
  const remove = useAction(api.models.removePrice.mutationOptions());
  const connected = providers.filter((provider) => provider.connected);
  if (connected.length + prices.length === 0) return null;
  return (
    <SettingsSection
      title="Prices"
      description="Give one to a model with no published price, and it counts toward the limit."
      action={<Button onClick={() => setEditing({})}>Add a price</Button>}
    >
      {prices.length > 0 && (
        <Rows>
          {prices.map((price) => (
            <Row key={price.model} label={price.model} detail={`${formatPrice(price)}, per million tokens`}>
              <Button size="sm" onClick={() => setEditing({ price })}>
                Change
              </Button>
              <IconButton
                size="sm"
                icon={Trash2}
                label="Remove"
                onClick={() => remove.mutate({ model: price.model })}
              />
            </Row>
          ))}
        </Rows>
      )}
      {editing && <PriceDialog price={editing.price} providers={connected} onClose={() => setEditing(undefined)} />}
    </SettingsSection>
  );
}
