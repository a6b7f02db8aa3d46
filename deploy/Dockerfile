# tactusd for amd64 and arm64. Build from the repository's root: docker build -f deploy/Dockerfile .
ARG BASE=debian:bookworm-slim

# Debian's FFmpeg libraries bring hundreds of megabytes of video codecs and GPU drivers. The same source,
# built for audio and covers, is a few megabytes and is LGPL.
FROM $BASE AS build
RUN sed -i 's/^Types: deb$/Types: deb deb-src/' /etc/apt/sources.list.d/debian.sources \
 && apt-get update -qq \
 && apt-get install -y -qq --no-install-recommends dpkg-dev gcc libc6-dev libopus-dev make nasm pkg-config zlib1g-dev
WORKDIR /ffmpeg
COPY deploy/ffmpeg-options .
# What the daemon writes comes last, since the shared options begin by switching everything off.
RUN echo --enable-pic --enable-libopus --enable-encoder=libopus,mjpeg --enable-muxer=opus >>ffmpeg-options \
 && apt-get source -qq ffmpeg && cd ffmpeg-*/ && xargs ./configure <../ffmpeg-options \
 && for part in LIBOPUS_ENCODER MJPEG_ENCODER OPUS_MUXER; do grep -x "CONFIG_$part=yes" ffbuild/config.mak || exit; done \
 && make -s -j"$(nproc)" install

COPY deploy/packages.txt /src/deploy/
RUN awk '$1 == "daemon" && $2 !~ /^lib(av|sw)/ { print $2 }' /src/deploy/packages.txt \
  | xargs apt-get install -y -qq --no-install-recommends
WORKDIR /src
COPY . .
RUN make -j"$(nproc)" CFLAGS=-O2 LDFLAGS=-s build/tactusd
# Each Debian release has its own names for the libraries' packages, so dpkg works them out.
RUN mkdir debian && touch debian/control \
 && dpkg-shlibdeps -O build/tactusd | sed 's/^shlibs:Depends=//' | grep . >/libraries

# The browser game is the same for every architecture. Its libraries come first, so that they stay cached.
FROM $BASE AS web
WORKDIR /src
COPY deploy/setup deploy/packages-of deploy/packages.txt deploy/unpack deploy/web-libraries deploy/ffmpeg-options deploy/
COPY mk/web.mk mk/
RUN deploy/setup web && make -f mk/web.mk PYTHON=/usr/bin/python3 web-libraries
COPY . .
RUN make web

FROM $BASE
COPY --from=build /libraries /usr/local/share/tactus/
RUN apt-get update -qq \
 && apt-get satisfy -y -qq --no-install-recommends ca-certificates "$(cat /usr/local/share/tactus/libraries)" \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /src/build/tactusd /usr/local/bin/
COPY --from=web /src/build/web /usr/local/share/tactus/web

# A first yt-dlp and Deno. `tactusd ytdlp` puts newer ones on the volume, and those win.
ARG WITH_YTDLP=true
RUN if [ "$WITH_YTDLP" = true ]; then tactusd ytdlp install --data /opt/tactus && chmod -R a+rX /opt/tactus; fi

ARG PUID=1000
ARG PGID=1000
RUN install -d -m 700 -o "$PUID" -g "$PGID" /data && mkdir /music
USER $PUID:$PGID
ENV HOME=/data PATH=/opt/tactus/tools:$PATH XDG_CONFIG_HOME=/data/config \
    TACTUS_DATA=/data TACTUS_LISTEN=0.0.0.0:8443 TACTUS_LIBRARY_FOLDERS=/music
VOLUME /data
EXPOSE 8443
HEALTHCHECK --interval=30s --timeout=10s --start-period=10s CMD ["tactusd", "health"]
ENTRYPOINT ["tactusd"]
CMD ["serve"]
