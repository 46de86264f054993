// A classic script that blocks the first paint, so that a dark page never flashes white.
{
  const system = matchMedia('(prefers-color-scheme: dark)');
  const apply = () => {
    document.documentElement.dataset.theme = localStorage.getItem('theme') ?? (system.matches ? 'dark' : 'light');
  };
  apply();
  system.addEventListener('change', () => dispatchEvent(new Event('themechange')));
  addEventListener('themechange', apply);
}
