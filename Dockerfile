FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
# -Dlean leaves out PyTorch, which only training needs. `openenv push` leaves out .mvn, hence -am.
RUN mvn --batch-mode --quiet -Pdist -Dlean -Dmaven.test.skip=true -pl apps/cli -am package \
 && mkdir /opt/queryarena \
 && tar -xzf apps/cli/target/queryarena-*.tar.gz --strip-components=1 -C /opt/queryarena

FROM eclipse-temurin:17-jre-jammy
# A Hugging Face Space runs as user 1000, and PostgreSQL needs that user to have a name.
RUN useradd --create-home --uid 1000 arena
COPY --from=build /opt/queryarena /opt/queryarena
USER 1000
WORKDIR /home/arena
ENV HOME=/home/arena PATH=/opt/queryarena/bin:$PATH JAVA_OPTS=-Xmx1g
# Counts the built-in join dataset now, so that the server starts sooner.
RUN queryarena joins optimal --dataset shop > /dev/null
EXPOSE 8000
ENTRYPOINT ["queryarena", "serve", "--host", "0.0.0.0", "--port", "8000"]
