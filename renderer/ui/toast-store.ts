import { create } from 'zustand';
import { failureOf } from '../api/failure';

export type Toast = { tone: 'success' | 'danger'; message: string };

const MOST_TOASTS = 3;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function dismissToast(message: string): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.message !== message) }));
}

function show(next: Toast): void {
  dismissToast(next.message);
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, next].slice(-MOST_TOASTS) }));
}

export const toast = {
  success: (message: string): void => show({ tone: 'success', message }),
  error: (error: unknown): void => show({ tone: 'danger', message: failureOf(error).message }),
};
