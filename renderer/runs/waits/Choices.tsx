import { type ComponentProps, createContext, type ReactElement, type ReactNode, use } from 'react';
import { Button } from '../../ui/Button';

/** Changes whenever a card comes or goes above this one. */
const Standing = createContext('');

/** Cards, each with a key, that move up as those above them are settled, here or anywhere else. */
export function CardStack({ cards }: { cards: ReactElement[] }): ReactNode {
  return cards.map((card, position) => (
    <Standing key={card.key} value={`${position} ${cards[position - 1]?.key}`}>
      {card}
    </Standing>
  ));
}

export function Choices({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap items-center gap-2">{children}</div>;
}

/** A card that has moved gets new buttons, which ignore a press that was aimed at the card that stood there. */
export function Choice(props: ComponentProps<typeof Button>): ReactNode {
  return <Button key={use(Standing)} grants {...props} />;
}
