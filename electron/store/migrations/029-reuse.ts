export const reuse = 'ALTER TABLE steps ADD COLUMN reused TEXT; -- JSON';
