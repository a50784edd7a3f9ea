web: gunicorn dashboard.wsgi:server --bind ${HOST:-0.0.0.0}:$PORT --workers ${WEB_CONCURRENCY:-2} --threads 8
