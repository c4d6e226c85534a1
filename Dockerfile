FROM python:3.12-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt \
    && useradd --system --create-home shelfrank \
    && install -d -o shelfrank /data /app
COPY --chown=shelfrank . .
USER shelfrank
# The kernels are compiled for the building machine's processor. On another kind, the first start compiles them again.
RUN python -m compileall -q . && python -c 'from search.engine.warm import warm_up; warm_up()'
ENV SHELFRANK_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=2m CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["python", "manage.py"]
CMD ["serve", "--host", "0.0.0.0"]
