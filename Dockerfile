FROM python:3.14-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home --uid 1000 corazon \
    && install -d -o corazon -g corazon -m 700 /data /kernels

USER corazon
ENV CORAZON_DATA_DIR=/data
ENV NUMBA_CACHE_DIR=/kernels
VOLUME /data /kernels
EXPOSE 8000
CMD ["corazon", "web", "--host", "0.0.0.0"]
