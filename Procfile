web: gunicorn dashboard.wsgi:server --bind ${BIND_HOST:-0.0.0.0}:$PORT --workers ${WEB_CONCURRENCY:-2} --threads 8
